#include <gmock/gmock.h>

#include "support/coverage.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;

using Shares = std::map<std::string, std::string>;

const Strings calc_and_shop_titles{"adds", "fills", "has filled", "signs", "totals"};

struct Toolchain {
  const char* name;
  const char* scripts;
  /// What c8 runs. Empty if it cannot be the judge.
  const char* mocha_files;
};

std::ostream& operator<<(std::ostream& stream, const Toolchain& toolchain) {
  return stream << toolchain.name;
}

class JavaScriptCoverage : public NodeTest {
 protected:
  JavaScriptCoverage() { box.copy("tests/fixtures/reach_js"); }

  void use_scripts(std::string_view scripts) const {
    box.write("package.json", fmt::format(R"({{"name":"reach","scripts":{{{}}}}})", scripts));
  }

  [[nodiscard]] Strings after(std::string_view file, std::string_view from,
                              std::string_view to) const {
    box.edit(file, from, to);
    const Answer answer = run({"--affected"});
    EXPECT_EQ(answer.errors, "");
    Strings titles;
    for (const Json& result : answer.lines("result")) {
      titles.push_back(result["path"].texts().back());
    }
    std::ranges::sort(titles);
    return titles;
  }

  [[nodiscard]] Shares lines_by_c8(const char* files) const {
    const Finished c8 = other({"node_modules/.bin/c8", "--exclude-after-remap",
                               "--reporter=json-summary", "node_modules/.bin/mocha", files});
    EXPECT_EQ(c8.code, 0) << c8.output << c8.errors;
    Shares lines;
    const Json summary = Json::parse(box.read("coverage/coverage-summary.json")).value();
    for (const auto& [file, totals] : summary.members()) {
      if (file != "total") {
        lines[file.substr(file.find("/src/") + 1)] = share(totals, "lines");
      }
    }
    return lines;
  }
};

class Toolchains : public JavaScriptCoverage, public testing::WithParamInterface<Toolchain> {
 protected:
  Toolchains() {
    use_scripts(GetParam().scripts);
    box.write("tsconfig.json", R"({"include":["src","test"],"compilerOptions":{"allowJs":true,
      "outDir":"out","sourceMap":true,"target":"es2022","module":"commonjs","types":[]}})");
    if (GetParam().name == std::string_view("vitest")) {
      for (const char* name : {"calc", "shop", "apart"}) {
        box.edit(fmt::format("test/{}.test.js", name), "const assert = require(\"node:assert\")",
                 "import assert from 'node:assert'");
      }
      box.edit("test/calc.test.js", "const calc = require(\"../src/calc.js\")",
               "import * as calc from '../src/calc.js'");
      box.edit("test/shop.test.js", "const { total } = require(\"../src/shop.js\")",
               "import { total } from '../src/shop.js'");
      box.edit("src/shop.js", "const { add } = require(\"./calc.js\")",
               "import { add } from './calc.js'");
      box.edit("src/shop.js", "exports.total", "export const total");
      box.edit("src/calc.js", "module.exports = { add, sign, first, unused, ready: prepare() }",
               "prepare(); export { add, sign, first, unused }");
    }
  }
};
INSTANTIATE_TEST_SUITE_P(
    , Toolchains,
    testing::Values(
        Toolchain{"plain", R"("test":"mocha")", "test"},
        Toolchain{"tsc", R"("pretest":"tsc -p .","test":"mocha out/test")", "out/test"},
        Toolchain{
            "bundled",
            R"("pretest":"esbuild test/*.js --bundle --platform=node --sourcemap --outdir=out","test":"mocha out")",
            "out"},
        Toolchain{"vitest", R"("test":"vitest run --globals")", ""}),
    [](const auto& info) { return info.param.name; });

TEST_P(Toolchains, LinesEqualC8sAndEachHasItsTests) {
  const Answer answer = run({"--per-test"});
  ASSERT_EQ(answer.totals(), "6 passed, 0 failed, 0 errored, 0 skipped") << answer.output;
  EXPECT_EQ(answer.errors, "");
  const Shares expected{{"src/apart.js", "3/3"}, {"src/calc.js", "27/32"}, {"src/shop.js", "5/5"}};
  EXPECT_EQ(shares(coverage()), expected);
  const auto tests_at = [&](const char* text) {
    return tests_in(coverage({box.place_of("src/calc.js", text)}));
  };
  EXPECT_THAT(tests_at("a + b"), ElementsAre("adds", "totals"));
  EXPECT_THAT(tests_at("négatif"), IsEmpty());
  EXPECT_EQ(share(coverage({"src/calc.js"}).json(), "functions"), "5/6");
  if (*GetParam().mocha_files != 0) {
    EXPECT_EQ(lines_by_c8(GetParam().mocha_files), expected);
  }
}

TEST_P(Toolchains, SLOW_AnEditToAFunctionRunsItsTests) {
  run({"--per-test"});
  const Shares whole = shares(coverage());
  EXPECT_THAT(after("src/calc.js", "a + b", "b + a"), ElementsAre("adds", "totals"));
  EXPECT_THAT(after("src/calc.js", "return 0", "return 0 + 0"), IsEmpty());
  EXPECT_THAT(after("src/calc.js", "[1, 2]", "[1, 3]"), ElementsAre("fills", "has filled"));
  EXPECT_EQ(shares(coverage()), whole);
  EXPECT_EQ(after("src/calc.js", "return true", "return !0"), calc_and_shop_titles);
  EXPECT_EQ(after("src/calc.js", "= 10", "= 11"), calc_and_shop_titles);
}

TEST_F(JavaScriptCoverage, ARealLibrarysLinesEqualC8s) {
  box.remove("src");
  box.remove("test");
  box.remove("package.json");
  box.copy("tests/fixtures/versions");
  box.copy("node_modules/semver", "src");
  box.remove("src/package.json");
  ASSERT_EQ(run({"--per-test"}).code, 0);
  const Shares lines = shares(coverage());
  EXPECT_GT(lines.size(), 40);
  EXPECT_EQ(lines, lines_by_c8("test"));
}

TEST_F(JavaScriptCoverage, WithoutCoverageItFollowsImports) {
  run();
  EXPECT_THAT(after("src/shop.js", "price, 5", "5, price"), ElementsAre("totals"));
  EXPECT_EQ(after("src/calc.js", "a + b", "b + a"), calc_and_shop_titles);
  EXPECT_THAT(after("test/apart.test.js", "is one", "is 1"), ElementsAre("is 1"));
  EXPECT_EQ(after("package.json", "reach", "far").size(), 6);
}

TEST_F(JavaScriptCoverage, TestsThatRunTogetherShareWhatTheyReached) {
  use_scripts(R"("test":"vitest run --globals")");
  box.remove("test");
  box.write("test/a.test.js", R"(import { add, sign } from "../src/calc.js";
    let open; const gate = new Promise((resolve) => (open = resolve));
    it.concurrent("waits", async () => { await gate; add(1, 2); });
    it.concurrent("opens", async () => { sign(1); open(); });)");
  ASSERT_EQ(run({"--per-test"}).code, 0);
  EXPECT_THAT(tests_in(coverage({box.place_of("src/calc.js", "a + b")})),
              testing::Contains("waits"));
  EXPECT_THAT(tests_in(coverage({box.place_of("src/calc.js", "> LIMIT")})),
              testing::Contains("opens"));
}

TEST_F(JavaScriptCoverage, ATestThatStartsAProgramIsNeverRuledOut) {
  box.write("test/child.test.js", R"js(it("starts", () => require("child_process").execFileSync(
    process.execPath, ["-e", "process.exit(require('./src/calc.js').unused())"]));)js");
  ASSERT_EQ(run({"--per-test"}).code, 0);
  box.edit("src/calc.js", "return 0", "return 1");
  EXPECT_EQ(run({"--affected"}).verdicts(), (Verdicts{{"test/child.test.js > starts", "failed"}}));
}

TEST_F(JavaScriptCoverage, StateCarriesAnEditToTheTestsThatOnlyReadIt) {
  box.write("src/member.js", R"(const build = () => 1;
    exports.get = function () { if (!this.table) this.table = build(); return this.table; };)");
  box.write("src/keyed.js", R"(const seen = {}, slow = () => 1;
    function put(key) { seen[key] = slow(); }
    exports.get = (key) => { if (!(key in seen)) put(key); return seen[key]; };)");
  box.write("test/state.test.js", R"(
    const member = require("../src/member.js"), keyed = require("../src/keyed.js");
    it("member 1", () => member.get()); it("member 2", () => member.get());
    it("keyed 1", () => keyed.get("a")); it("keyed 2", () => keyed.get("a"));)");
  box.write("src/make.js", "exports.make = () => 1;");
  box.write("test/flow.test.js", R"(const { make } = require("../src/make.js");
    let made;
    it("makes", () => { made = make(); }); it("uses", () => made);)");
  ASSERT_EQ(run({"--per-test"}).code, 0);
  EXPECT_THAT(after("src/member.js", "=> 1", "=> 2"), ElementsAre("member 1", "member 2"));
  EXPECT_THAT(after("src/keyed.js", "=> 1", "=> 2"), ElementsAre("keyed 1", "keyed 2"));
  EXPECT_THAT(after("src/make.js", "=> 1", "=> 2"), ElementsAre("makes", "uses"));
}

TEST_F(JavaScriptCoverage, WhatAScriptDoesAsItLoadsConcernsEveryTest) {
  box.write("src/shop.js", box.read("src/shop.js") + "globalThis.currency = 'euro';\n");
  run();
  EXPECT_THAT(after("src/shop.js", "euro", "yen"), testing::SizeIs(6));
}

TEST_F(JavaScriptCoverage, FilesThatATestNamesCountWhereverTheyLie) {
  box.write("schema.xml", "one");
  box.write(".config/size.json", "1");
  box.write("test/named.test.js", R"js(it("names", () =>
    require("../.config/size.json") + require("fs").readFileSync("schema.xml"));)js");
  run();
  EXPECT_THAT(after("schema.xml", "one", "two"), testing::Contains("names"));
  EXPECT_THAT(after(".config/size.json", "1", "2"), testing::Contains("names"));
}

TEST_F(JavaScriptCoverage, AnAffectedRunMeasuresAnEditThatNoTestReaches) {
  run({"--per-test"});
  const Shares whole = shares(coverage());
  box.edit("src/calc.js", "return 0", "return 1");
  EXPECT_THAT(run({"--affected", "--coverage"}).lines("result"), testing::SizeIs(1));
  EXPECT_EQ(shares(coverage()), whole);
  EXPECT_THAT(run({"--affected", "--coverage"}).lines("result"), IsEmpty());
}

TEST_F(JavaScriptCoverage, AnIgnoredScriptThatATestWritesIsNoChange) {
  box.write(".gitignore", "made.js\n");
  box.write("test/writes.test.js", R"js(it("writes", () =>
    require("fs").writeFileSync("made.js", `// ${process.pid}`));)js");
  run({"--coverage"});
  EXPECT_EQ(run({"--coverage"}).errors, "");
  EXPECT_THAT(run({"--affected"}).lines("result"), IsEmpty());
}

TEST_F(JavaScriptCoverage, ABrokenSourceMapGivesNoCoverageAndFailsNoTest) {
  box.write("src/apart.js", box.read("src/apart.js") + "//# sourceMappingURL=apart.js.map\n");
  box.write("src/apart.js.map", R"({"version":3,"sources":["ap)");
  const Answer answer = run({"--coverage"});
  EXPECT_EQ(answer.code, 0);
  EXPECT_THAT(answer.errors, HasSubstr("src/apart.js adds no coverage, as its source map"));
  EXPECT_FALSE(shares(coverage()).contains("src/apart.js"));
  box.edit("src/apart.js", "return 1", "return 2");
  EXPECT_EQ(run({"--affected"}).code, 1);
  box.write("src/apart.js.map",
            "\xEF\xBB\xBF"
            R"({"version":3,"sources":["apart.js"],"names":[],"mappings":"AAAA"})");
  EXPECT_THAT(run({"--coverage"}).errors, testing::Not(HasSubstr("source map")));
}

using HostCoverage = HostTest;

TEST_F(HostCoverage, SLOW_ItFollowsSourceMapsAndTestClisSettings) {
  box.copy("examples/vscode-extension");
  box.remove("out");
  box.write("src/spare.ts", "export const spare = 1;\n");
  box.write("src/hidden.ts", "export const hidden = 1;\n");
  box.write(".vscode-test.mjs", R"(export default {
    tests: [{ files: "out/test/**/*.test.js", mocha: { timeout: 60000 } }],
    coverage: { includeAll: true, exclude: ["**/hidden.*"] } };)");
  const Answer answer = run({"--per-test"});
  EXPECT_EQ(answer.code, 0) << answer.output;
  EXPECT_EQ(answer.errors, "");
  EXPECT_EQ(
      shares(coverage()),
      (Shares{{"src/extension.ts", "16/16"}, {"src/spare.ts", "0/1"}, {"src/words.ts", "7/7"}}));
  EXPECT_THAT(tests_in(coverage({box.place_of("src/extension.ts", "showWarning")})),
              testing::SizeIs(1));
}

}  // namespace
}  // namespace assay::test
