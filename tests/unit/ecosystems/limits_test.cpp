// Inputs far larger or deeper than any that users bring. Most once took quadratic time.

#include <gmock/gmock.h>

#include "base/quantities.hpp"
#include "base/text/json.hpp"
#include "ecosystems/dotnet/project/layout.hpp"
#include "ecosystems/dotnet/project/run_settings.hpp"
#include "ecosystems/dotnet/project/solution.hpp"
#include "ecosystems/go/gotest/gotest_settings.hpp"
#include "ecosystems/go/project/manifest.hpp"
#include "engine/workspace/config.hpp"
#include "interfaces/ecosystem.hpp"
#include "node/package.hpp"
#include "support/outline.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

int many() {
  return is_full_run() ? 100'000 : 10'000;
}

/// With the number of each in place of `@`, and the next in place of `~`.
std::string repeated(std::string_view piece, int count = many()) {
  std::string text;
  for (int number = 0; number < count; ++number) {
    text += replace_all(replace_all(piece, "@", std::to_string(number)), "~",
                        std::to_string(number + 1));
  }
  return text;
}

FileScan scanned_by(std::string_view ecosystem, const std::string& file, const std::string& text) {
  return (*std::ranges::find(all_ecosystems(), ecosystem, &Ecosystem::name))
      .scan(file, text, nullptr);
}

int depth_within(const std::vector<Declaration>& declarations) {
  int depth = 0;
  for (const Declaration& each : declarations) {
    depth = std::max(depth, 1 + depth_within(each.children));
  }
  return depth;
}

std::vector<Declaration> go_subtests(const std::string& body, const std::string& rest = "") {
  return scanned_by("go", "a_test.go",
                    "package p\nfunc TestA(t *testing.T) {\n" + body + "\n}\n" + rest)
      .declarations.at(0)
      .children;
}

TEST(Limits, ADeepSourceGivesItsOuterTests) {
  const std::string closing = repeated("})");
  EXPECT_EQ(depth_within(go_subtests(repeated("t.Run(\"a\", func(t *testing.T) {") + closing)), 50);
  for (const FileScan& scan :
       {scanned_by("js", "a.js", repeated("describe('a', () => {") + closing),
        scanned_by("dotnet", "a.cs", repeated("class A { [Fact] void B() {} ") + repeated("}")),
        scanned_by("dotnet", "a.fs", "let a = " + repeated("testList \"a\" [") + repeated("]")),
        scanned_by("dotnet", "a.fs",
                   "let a0 = testCase \"a\" f\n" +
                       repeated("let a~ = testList \"a\" [testList \"b\" [a@]]\n", 300))}) {
    EXPECT_THAT(depth_within(scan.declarations), testing::AllOf(testing::Ge(30), testing::Le(201)))
        << scan.file;
    EXPECT_EQ(decode_scan(encode(scan)), scan);
  }
  EXPECT_EQ(
      outline(
          scanned_by("cmake", "a.cpp", "TEST(A, B)" + repeated("{") + repeated("}")).declarations),
      "A:1\n  B:1\n");
}

TEST(Limits, GoFollowsAnyNumberOfConstantsAndSomeLocalNames) {
  const std::string calls = repeated("t.Run(a@, nil)\n", 5000);
  for (const std::string& constants : {repeated("const a@ = \"x@\"\n", 5000),
                                       "const (\n" + repeated("a@ = \"x@\"\n", 5000) + ")\n"}) {
    const auto found = go_subtests(calls, constants);
    ASSERT_EQ(found.size(), 5000);
    EXPECT_EQ(found.back().key, "x4999");
  }
  EXPECT_EQ(go_subtests(repeated("a@ := \"x@\"\nt.Run(a@, nil)\n", 3000)).size(), 2000);
  EXPECT_THAT(go_subtests("t.Run(\"a\", nil)" + std::string(std::size_t{8} << 20, ' ')),
              testing::IsEmpty());
}

TEST(Limits, ALongSourceGivesAllItsTests) {
  const auto count = [](const char* ecosystem, const char* file, const std::string& text) {
    const std::vector<Declaration> found = scanned_by(ecosystem, file, text).declarations;
    return std::ssize(found.size() == 1 ? found[0].children : found);
  };
  EXPECT_EQ(
      count("dotnet", "a.cs",
            "class A {" + repeated("[Fact] void B@() {} [Fact] void B@(int a) {}", many() / 2) +
                repeated(">()") + "}"),
      many() / 2);
  EXPECT_EQ(count("dotnet", "a.fs",
                  repeated("let ``a@`` = testCase \"a@\" f\n", many() / 4) +
                      "let all = " + repeated("``a@`` ``a@`` ", many() / 4)),
            2 * (many() / 4));
  EXPECT_EQ(
      count("cmake", "a.cpp", "benchmark\n" + repeated("f(State) BENCHMARK(f@) BENCHMARK(f@)\n")),
      many());
  EXPECT_EQ(count("smoke", "package.json",
                  R"({"name": "a", "browser": "a", "engines": {"vscode": "*"},
                      "contributes": {"commands": [)" +
                      repeated(R"({"command": "c@"},)") + "{}]}}"),
            many() + 1);
  EXPECT_EQ(go::parse_manifest("require " + repeated("a@ ") + "m v1\n").requirements.at("m"), "v1");
}

TEST(Limits, ACSharpFileEndsAfterTwoMillionTokens) {
  const FileScan scan = scanned_by("dotnet", "a.cs",
                                   "class A { [Fact] void B() {} }" + std::string(2'000'000, ';') +
                                       "class C { [Fact] void D() {} }");
  EXPECT_EQ(outline(scan.declarations), "A:1\n  B:1\n");
  EXPECT_FALSE(scan.parsed);
}

TEST(Limits, MSBuildFilesCanHaveAnyDepthAndAnyNumberOfImports) {
  const Sandbox box;
  box.write("A.csproj", "<Project>" + repeated("<Import Project=\"a@.props\"/>", 1000) +
                            "<A Condition=\"b\">" + repeated("<IsTestProject>false") +
                            repeated("</IsTestProject>") +
                            "</A><PackageReference Include=\"xunit\"/></Project>");
  FileIndex files(box.path(), {});
  dotnet::Layout layout(files);
  EXPECT_FALSE(layout.read(box.path("A.csproj")).denies_tests);
  EXPECT_EQ(layout.read(box.path("A.csproj")).tests, dotnet::ProjectFile::Hint::plain);
  EXPECT_EQ(layout.definition_of(box.path("A.csproj")).size(), 1001);
  box.write("a.runsettings",
            "<RunSettings>" + repeated("<A>") + repeated("</A>") + "</RunSettings>");
  EXPECT_TRUE(dotnet::load_run_settings({box.path("a.runsettings")}, "/r"));
}

TEST(Limits, ALargeManifestIsRefused) {
  const Sandbox box;
  box.write("package.json", std::string((std::size_t{16} << 20) + 1, ' '));
  const std::string path = box.path("package.json");
  EXPECT_THAT(node::read_manifest(box.path()).error().message, HasSubstr("larger than 16 MiB"));
  EXPECT_THAT(dotnet::read_solution(path).error().message, HasSubstr("larger than 16 MiB"));
  EXPECT_THAT(dotnet::load_run_settings({path}, "/r").error().message, HasSubstr("larger than 16"));
  EXPECT_EQ(dotnet::read_project_file(path)->tests, dotnet::ProjectFile::Hint::conditional);
}

TEST(Limits, DeepSettingsAreRefused) {
  EXPECT_THAT(parse_config("a" + repeated(".a", 500'000) + " = 1").error().message,
              HasSubstr("could nest too deeply"));
  EXPECT_THAT(parse_config("a = " + repeated("[")).error().message, HasSubstr("depth of 256"));
  EXPECT_THAT(Json::parse(repeated("[")).error().message, HasSubstr("1000 levels"));
  const Sandbox box;
  box.write(".gotest.yml", "a: " + repeated("[") + repeated("]"));
  EXPECT_THAT(go::read_gotest_settings(box.path(), box.path()).error().message,
              HasSubstr("nested too deeply"));
}

TEST(Limits, AnErrorQuotesLittleOfALongToken) {
  EXPECT_LT(Json::parse("\"" + repeated("a")).error().message.size(), 400);
}

TEST(Limits, ADamagedCacheCannotOverflowTheStack) {
  FileScan scan;
  std::vector<Declaration>* level = &scan.declarations;
  for (int depth = 0; depth < 600; ++depth) {
    level = &level->emplace_back().children;
  }
  EXPECT_FALSE(decode_scan(encode(scan)));
}

TEST(Limits, ReportedNumbersStayInRange) {
  EXPECT_EQ(reported_milliseconds(1.5), std::chrono::microseconds(1500));
  EXPECT_EQ(reported_milliseconds(9007199254740991), std::chrono::days(365));
  EXPECT_EQ(reported_seconds(-1e300), Duration());
  EXPECT_EQ(reported_count(1e300), 9'000'000'000'000'000);
  EXPECT_EQ(reported_count(-1), 0);
}

}  // namespace
}  // namespace assay::test
