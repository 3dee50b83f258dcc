#include <gmock/gmock.h>
#include <random>

#include "base/fs/files.hpp"
#include "base/text/text.hpp"
#include "ecosystems/dotnet/scan/csharp_scanner.hpp"
#include "ecosystems/dotnet/scan/fsharp_scanner.hpp"
#include "support/outline.hpp"
#include "support/sandbox.hpp"

namespace assay::dotnet {
namespace {

/// "key@line", with "~" before a pattern and "*" for each of its gaps.
std::string sketch(const std::vector<Declaration>& declarations) {
  Strings parts;
  for (const Declaration& each : declarations) {
    const std::string pattern = replace_all(each.pattern, {&Declaration::k_any_text, 1}, "*");
    parts.push_back(fmt::format("{}{}@{}{}", each.computed ? "~" + pattern : each.key,
                                each.label.empty() ? "" : " as " + each.label, each.line,
                                each.children.empty() ? "" : "{" + sketch(each.children) + "}"));
  }
  return join(parts, ", ");
}

std::string csharp(std::string_view text) {
  return sketch(scan_csharp(text).declarations);
}

std::string fsharp(std::string_view text) {
  return sketch(scan_fsharp(text).declarations);
}

std::string repeated(std::string_view text, int count) {
  return join(Strings(count, std::string(text)), "");
}

TEST(CSharpScanner, FindsTheTestsOfEachFramework) {
  EXPECT_EQ(csharp(R"(namespace A.B;
    public class T<X> : Base<X> where X : new() {
      [Fact(DisplayName = "1.5 + 2")] public void Xunit() {}
      [NUnit.Framework.TestCaseAttribute(1), Category("x")] public async Task Nunit<Y>(int a) => await F();
      [TestMethod] [DataRow(1)] public (int, int) MsTest(int a) { return (a, a); }
      [SkippableFact] public void @class() {}
      public void Helper() {}
      public record Inner(int X) { [Test] public void TUnit() {} }
    })"),
            "A.B@1{T@2{Xunit as 1.5 + 2@3, Nunit@4, MsTest@5, class@6, Inner@8{TUnit@8}}}");
}

TEST(CSharpScanner, NestedNamespacesAreJoined) {
  EXPECT_EQ(csharp("namespace A { namespace B.C { class T { [Fact] void M() {} } } }"),
            "A.B.C@1{T@1{M@1}}");
}

TEST(CSharpScanner, PassesOverWhatOnlyLooksLikeATest) {
  EXPECT_EQ(csharp(R"cs(class T {
      // [Fact] void Comment() {}
      /* [Fact] void Block() { */
      string a = @"}"" [Fact] void Verbatim() {}", b = $"{(c ? "}" : "{")}", e = "\"}";
      string d = """
        } "" [Fact] void Raw() {}
        """;
      char f = '}', g = '\'';
#if false
      [Fact] void Dead() {
#else
      [Fact] void Real() {
#endif
      }
    }
    abstract class Base { [Fact] public void RunsElsewhere() {} })cs"),
            "T@1{Real@12}");
}

TEST(DotNetScanners, AClassThatInheritsOnlyLocatesUnlessItHasTestsOfItsOwn) {
  const char* source = R"(namespace N;
    class Plain {}
    abstract class Middle : Base {}
    class Derived(int size) : Middle;)";
  EXPECT_EQ(csharp(source), "N@1{Derived@4}");
  EXPECT_TRUE(scan_csharp(source).declarations.at(0).only_locates);
  EXPECT_FALSE(
      scan_csharp("class T : Base { [Fact] void M() {} }").declarations.at(0).only_locates);
  EXPECT_EQ(fsharp("namespace N\ntype Plain() = class end\ntype Derived() =\n  inherit Base()"),
            "N@1{Derived@3}");
}

TEST(CSharpScanner, ATestStartsAtItsAttributes) {
  const Declaration test =
      scan_csharp("class T {\n[Theory]\n[InlineData(1)]\nvoid M(int a) {\n}\n}")
          .declarations.at(0)
          .children.at(0);
  EXPECT_EQ(std::tuple(test.line, test.end_line, test.lines_above), std::tuple(4, 5, 2));
}

TEST(FSharpScanner, FindsMarkedFunctionsAndMembers) {
  EXPECT_EQ(fsharp(R"(module A.B.Top
(* [<Fact>] (* nested *) let comment () = () *)
[<Fact>]
let ``2 + 2 = 4.0`` () = (*) 1 '"'
let helper () = ()
module Inner =
    [<Theory; InlineData(1)>]
    let private rows' a = ()
type Both() =
    [<Test>] member _.``a member`` () = ()
module Both =
    [<Test>] let renamed () = ())"),
            "A.B@1{Top@1{2 + 2 = 4.0@4, Inner@6{rows'@8}, Both@9{a member@10}, "
            "BothModule@11{renamed@12}}}");
}

TEST(ExpectoScanner, FindsEveryForm) {
  EXPECT_EQ(fsharp(R"(module M
[<Tests>]
let all = testSequenced <| testList "all" [
    testCase "case" <| fun () -> ()
    ftestCaseAsync "async" (async { () })
    ptestTask "task" { () }
    test "builder" { test <@ 1 = 1 @> }
    testTheory "theory" [ 1; 2 ] ignore
    testPropertyWithConfig Config.quick "property" id
    etestProperty (1, 2) "seeded" id
    testSequencedGroup "no level" (testLabel "label" (test "inner" { () }))
])"),
            "all@3{case@4, async@5, task@6, builder@7, theory@8, property@9, seeded@10, "
            "label@11{inner@11}}");
}

TEST(ExpectoScanner, FollowsPipes) {
  EXPECT_EQ(fsharp(R"(module M
let all =
    [ test "a" { () }
      test "b" { () } ]
    |> testList "inner"
    |> testLabel "outer")"),
            "outer@6{inner@5{a@3, b@4}}");
}

TEST(ExpectoScanner, AListIsUnderEachOfItsParents) {
  EXPECT_EQ(fsharp(R"(module M
let shared = testList "shared" [ test "t" { () } ]
[<Tests>]
let all = testList "all" [ testList "left" [ shared ]; testList "right" [ shared; Other.shared ] ])"),
            "~shared@2{t@2}, all@4{left@4{shared@2{t@2}}, right@4{shared@2{t@2}}}");
}

TEST(ExpectoScanner, BesideAMarkedValueAnUnmarkedOneMakesNoNode) {
  EXPECT_EQ(fsharp("module M\nlet a = test \"a\" { () }\n[<Tests>]\nlet b = test \"b\" { () }"),
            "~a@2, b@4");
}

TEST(ExpectoScanner, TwoBranchesOfMainRunOneList) {
  EXPECT_EQ(fsharp("module M\nlet a = test \"a\" { () }\nlet main x = if x then run a else go a"),
            "~a@2, a@2");
}

TEST(ExpectoScanner, AComputedNameIsAPattern) {
  EXPECT_EQ(fsharp(R"(module M
let all = testList "all" [
    for n in 1 .. 2 do
        test $"row %d{n} of {{2}}" { () }
        test (sprintf "%s: 100%%" "a") { () }
        test ("sum " + string n) { () }
    custom "wrapped" 1
])"),
            "all@2{~row * of {2}@4, ~*: 100%@5, ~sum *@6, ~wrapped@7}");
}

TEST(ExpectoScanner, ReadsTextsAsFSharpDoes) {
  EXPECT_EQ(fsharp(R"(module M
let all = [ test "a\n\u00e9\"" { () }; test @"b\""" { () }; test """c"\d""" { () } ])"),
            "a\né\"@2, b\\\"@2, c\"\\d@2");
}

TEST(DotNetScanners, AFileAsWindowsSavesItGivesTheSame) {
  for (const auto& [file, scan] :
       {std::pair("XunitCs/Cart.cs", &scan_csharp), std::pair("NunitFs/Names.fs", &scan_fsharp),
        std::pair("ExpectoFs/Forms.fs", &scan_fsharp)}) {
    const std::string text =
        read_file(test::source_path(fmt::format("tests/fixtures/dotnet/{}", file))).value();
    EXPECT_FALSE(scan(text).declarations.empty());
    const test::Sandbox box;
    box.write(file, "\xEF\xBB\xBF" + replace_all(text, "\n", "\r\n"));
    EXPECT_EQ(scan(read_text(box.path(file)).value()), scan(text)) << file;
  }
}

TEST(DotNetScanners, CSharpTakesAHardSpaceForASpace) {
  EXPECT_EQ(
      test::outline(scan_csharp("class\u00A0A { [Fact]\u00A0void\u00A0B() {} }").declarations),
      "A:1\n  B:1\n");
}

TEST(DotNetScanners, AnOpenBracketTextOrCommentMakesAFileHalfWritten) {
  for (const char* half : {"class T {", "class T { (] }", "var a = \"x", "/* a", "}"}) {
    EXPECT_FALSE(scan_csharp(half).parsed) << half;
  }
  for (const char* half : {"let a = [", "let ``a", "let a = \"x", "(* (* *)"}) {
    EXPECT_FALSE(scan_fsharp(half).parsed) << half;
  }
  EXPECT_TRUE(scan_fsharp("let f (a: 'T) (b: 'U) = '['").parsed);
}

TEST(DotNetScanners, NestingPastTheLimitIsLeftToTheRunner) {
  constexpr int k_deep = 50'000;
  const std::string test = "class T { [Fact] void M() {} }\n";
  for (const char* opener : {"class A {", "namespace A {", "namespace A;", "$\"{", "("}) {
    EXPECT_EQ(csharp(test + repeated(opener, k_deep)), "T@1{M@1}") << opener;
  }
  for (const char* opener : {"testList \"a\" [", "testLabel \"a\" <| ",
                             "let a = ", "module A = ", "$\"{", "|> testList \"a\" "}) {
    EXPECT_THAT(fsharp("module M\nlet a = test \"t\" { () }\nlet b = " + repeated(opener, k_deep)),
                testing::HasSubstr("t@2"))
        << opener;
  }
}

TEST(ExpectoScanner, ListsThatDoubleEachOtherDoNotFillTheMemory) {
  std::string text = "module M\nlet a = test \"t\" { () }\n";
  text += repeated("let a = testList \"l\" [ a; a ]\n", 64);
  EXPECT_LT(encode(scan_fsharp(text)).size(), 20'000'000U);
}

void expect_lines_within(const std::vector<Declaration>& declarations, long lines) {
  for (const Declaration& each : declarations) {
    EXPECT_TRUE(each.line >= 1 && each.line <= each.end_line && each.end_line <= lines) << each.key;
    expect_lines_within(each.children, lines);
  }
}

TEST(DotNetScanners, AnyCutOfAFileGivesLinesWithinIt) {
  std::mt19937 random(5);
  for (const auto& [file, scan] :
       {std::pair("XunitCs/Cart.cs", &scan_csharp), std::pair("XunitFs/Names.fs", &scan_fsharp),
        std::pair("ExpectoFs/Forms.fs", &scan_fsharp)}) {
    const std::string whole =
        read_file(test::source_path(fmt::format("tests/fixtures/dotnet/{}", file))).value();
    for (int round = 0; round < 1000 && !HasFailure(); ++round) {
      std::string text = whole;
      const std::size_t start = random() % text.size();
      text.erase(start, random() % (round % 2 == 0 ? 20 : text.size()));
      SCOPED_TRACE(text);
      expect_lines_within(scan(text).declarations, std::ranges::count(text, '\n') + 1);
    }
  }
}

}  // namespace
}  // namespace assay::dotnet
