#include "ecosystems/javascript/scan/scanner.hpp"

#include <gmock/gmock.h>

#include "base/text/text.hpp"

namespace assay::javascript {
namespace {

std::string outline_of(const std::vector<Declaration>& declarations) {
  Strings parts;
  for (const Declaration& each : declarations) {
    parts.push_back(fmt::format(
        "{}@{}{}{}", each.key, each.line, each.description.empty() ? "" : " " + each.description,
        each.kind == Kind::group ? "{" + outline_of(each.children) + "}" : ""));
  }
  return join(parts, ", ");
}

std::string scanned(std::string_view text, const std::string& file = "a.test.ts") {
  return outline_of(scan_file(file, text).declarations.at(0).children);
}

TEST(JavaScriptScanner, FindsBothInterfacesWithTheirModifiers) {
  EXPECT_EQ(scanned(R"(describe.only("a", () => { it.skip('b', () => {}); xit(`c`) });
    suite("d", function () { test.concurrent.each<number>([1])("e %i", (n: number) => {}) }))"),
            "a@1 only{b@1 skip, c@1 skip}, d@2{e %i@2}");
}

TEST(JavaScriptScanner, ReadsTitlesAsJavaScriptDoes) {
  EXPECT_EQ(scanned(R"(it("a\n\u00e9\u{1F642}" + 'b', f); it(`n ${n}`, f))"),
            "a\né🙂b@1, n ${n}@1");
}

TEST(JavaScriptScanner, PassesOverWhatOnlyLooksLikeATest) {
  EXPECT_EQ(scanned(R"js(// it("comment", f)
    /x/.test("text"); const s = 'it("string", f)';
    function helper() { it("elsewhere", f); }
    it("real", () => { it("inner", f); });)js"),
            "real@4");
  EXPECT_EQ(scanned("import { it } from 'bun:test'; it('foreign', f);"), "");
}

TEST(JavaScriptScanner, FindsTestFunctionsUnderOtherNames) {
  EXPECT_EQ(scanned(R"(import { test as base, describe as group } from "vitest";
    const db = base.extend<{ db: Db }>({}), more: TestAPI = db.extend({});
    group("a", () => { db.skip("b", f); more("c", f); other("d", f); });)"),
            "a@3{b@3 skip, c@3}");
  EXPECT_EQ(scanned("import * as vt from 'vitest'; vt.describe('a', () => vt.it.only('b', f));"),
            "a@1{b@1 only}");
  EXPECT_EQ(scanned("import check from 'node:test'; check('a', f); check.suite('b', f);"),
            "a@1, b@1{}");
  EXPECT_EQ(scanned("const { it: should } = require('node:test'); should('a', f);"), "a@1");
  EXPECT_EQ(scanned("fit('a', f); xtest('b', f); test.failing('c', f);"),
            "a@1 only, b@1 skip, c@1");
}

TEST(JavaScriptScanner, AFileAsWindowsSavesItGivesTheSame) {
  EXPECT_EQ(scanned("\xEF\xBB\xBFit('a', f);\r\n\r\nit('b', () => <p />);\r\n", "a.test.tsx"),
            "a@1, b@3");
}

TEST(JavaScriptScanner, OnlyDamageThatCanHideATestMakesAFileHalfWritten) {
  const auto parses = [](std::string_view line) {
    return scan_file(
               "a.test.mjs",
               fmt::format("describe('s', () => {{\nit('a', f);\n}});\n{}\nit('z', f);\n", line))
        .parsed;
  };
  for (const char* whole : {"", "export {default} from './a.json' with {type: 'json'};",
                            "class A { accessor x = 1 }"}) {
    EXPECT_TRUE(parses(whole)) << whole;
  }
  for (const char* half : {"it('ne", "it('new', () => {", "const a = `", "});"}) {
    EXPECT_FALSE(parses(half)) << half;
  }
}

TEST(JavaScriptScanner, NestingPastTheLimitIsLeftToTheRunner) {
  const std::string deep = std::string(50'000, '(') + "it('b', f)" + std::string(50'000, ')');
  EXPECT_EQ(scanned("it('a', f);" + deep), "a@1");
}

}  // namespace
}  // namespace assay::javascript
