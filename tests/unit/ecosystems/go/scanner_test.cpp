#include <gmock/gmock.h>

#include "ecosystems/go/project/manifest.hpp"
#include "ecosystems/go/scan/scanner.hpp"
#include "support/outline.hpp"
#include "support/sandbox.hpp"

namespace assay::go {
namespace {

using testing::ElementsAre;

FileScan scan(std::string_view code) {
  return scan_test_file("f_test.go", fmt::format("package p; {}", code));
}

std::string found(std::string_view code) {
  return test::outline(scan(code).declarations);
}

/// The subtests of a test with this body, without their lines.
Strings subtests(std::string_view body, std::string_view file_level = "") {
  Strings names;
  const auto add = [&](const auto& self, const Declaration& parent,
                       const std::string& path) -> void {
    for (const Declaration& child : parent.children) {
      const std::string name = path + (child.computed ? "*" : child.key);
      names.push_back(name);
      self(self, child, name + " > ");
    }
  };
  const FileScan file =
      scan(fmt::format("func TestA(t *testing.T) {{\n{}\n}}\n{}", body, file_level));
  add(add, file.declarations.at(0), "");
  return names;
}

TEST(GoScanner, FindsWhatTheGoCommandWouldRun) {
  EXPECT_EQ(found(R"go(func Test(t *testing.T) {}
func TestÜ(t *T) {}
func Testü(t *testing.T) {}
func Testlower(t *testing.T) {}
func TestMain(m *testing.M) {}
func (s *Suite) TestMethod(t *testing.T) {}
func FuzzF(f *testing.F) {}; func BenchmarkB(b *testing.B) {}
func TestWrapped(
	t *testing.T,
) {}
)go"),
            "Test:1\nTestÜ:2\nFuzzF:7\nBenchmarkB:7\nTestWrapped:8\nSuite:0\n  TestMethod:6\n");
}

TEST(GoScanner, IsNotFooledByCommentsAndStrings) {
  const char* code = R"go(var s = `
func TestInString(t *testing.T) {}
`
/*
func TestInComment(t *testing.T) {}
*/
var f =
func() { _, _ = '}', "\"{" } // {
func TestReal(t *testing.T) {})go";
  EXPECT_EQ(found(code), "TestReal:9\n");
  EXPECT_TRUE(scan(code).parsed);
}

TEST(GoScanner, AnExampleNeedsOutputInItsLastComment) {
  EXPECT_EQ(found("func ExampleA() {\n// Output:\n// a\n}"), "ExampleA:1\n");
  EXPECT_EQ(found("func ExampleA() {\nf() // note\n// unordered OUTPUT: a\n}"), "ExampleA:1\n");
  EXPECT_EQ(found("func ExampleA() {\n/*\nOutput: a\n*/\n}"), "ExampleA:1\n");
  EXPECT_EQ(found("func ExampleA() {\n// Output: a\n\n// note\n}"), "");
  EXPECT_EQ(found("func ExampleA() {\n// note\n// Output: a\n}"), "");
  EXPECT_EQ(found("func ExampleA() {}\n// Output: a"), "");
  EXPECT_EQ(found("func ExampleA(n int) {\n// Output: a\n}"), "");
  EXPECT_EQ(found("func ExampleA() int {\n// Output: a\n}"), "");
}

TEST(GoScanner, RecoversAfterAnUnclosedFunction) {
  const char* code = "func TestA(t *testing.T) {\n\tif x {\n}\n\nfunc TestB(t *testing.T) {}\n";
  EXPECT_EQ(found(code), "TestA:1\nTestB:5\n");
  EXPECT_FALSE(scan(code).parsed);
}

TEST(GoScanner, FindsRowsInEveryKindOfTable) {
  for (
      const char* body : {
          R"(for _, c := range []struct{ in int; name string }{{1, "a"}, {2, "b"}} { t.Run(c.name, f) })",
          R"(for name := range map[string]int{"a": 1, "b": 2} { t.Run(name, f) })",
          R"(for _, name := range [...]string{"a", `b`} { t.Run(name, f) })",
          R"(for _, c := range rows { c := c; t.Run(c.name, f) })",
          R"(for i := range rows { t.Run(rows[i].name, f) })",
          R"(for i := 0; i < len(rows); i++ { c := &rows[i]; t.Run(c.name, f) })",
          R"(var cs = []*row{{name: "a"}, &row{name: second}}; for _, c := range cs { t.Run(c.name, f) })",
          R"(type row struct{ name string }; for _, c := range []row{{"a"}, {"b"}} { t.Run(c.name, f) })",
          R"(for _, c := range map[int]row{1: {name: "a"}, 2: {name: "b"}} { t.Run(c.name, f) })",
      }) {
    EXPECT_THAT(subtests(body, R"(const second = "b"
type row struct { io.Reader; in, name string }
var (
	other = 1
	rows = []row{{nil, "x", "a"}, /* why */ {nil, "y", "b"}}
))"),
                ElementsAre("a", "b"))
        << body;
  }
}

TEST(GoScanner, ARowIsAtItsOwnLines) {
  EXPECT_EQ(found(R"go(var rows = []struct{ name string }{
	{name: "a"},
	{
	},
}
func TestA(t *testing.T) { for _, r := range rows { t.Run(r.name, f) } })go"),
            "TestA:6\n  a:2\n  #00:3\n");
}

TEST(GoScanner, OnlyTheFieldGivenToRunIsAName) {
  EXPECT_THAT(subtests(R"go(unused := []struct{ name string }{{name: "not a test"}}
for _, c := range []struct{ name, input, title string }{{name: "no", input: "no", title: "yes"}} {
	t.Run(c.title, f)
})go"),
              ElementsAre("yes"));
}

TEST(GoScanner, FollowsNestedTablesAndSums) {
  EXPECT_THAT(
      subtests(
          R"go(for _, g := range []struct{ name string; rows []string }{{"g", []string{"a", "b"}}} {
	t.Run("is " + g.name, func(st *testing.T) {
		for _, r := range g.rows { st.Run(r, f) }
	})
})go"),
      ElementsAre("is_g", "is_g > a", "is_g > b"));
}

TEST(GoScanner, GuessesNoNameThatItCannotKnow) {
  for (const char* body : {
           R"(cmd.Run("a", f))",
           R"(t.Run(fmt.Sprint("a"), f))",
           R"(name := "a"; if x { name = "b" }; t.Run(name, f))",
           R"(name := "a"; each(func(name string) { t.Run(name, f) }))",
           R"(each(func(t *testing.T) { t.Run("a", f) }))",
           R"(for _, c := range load() { t.Run(c.name, f) })",
           R"(t.Run(cycle, f))",
           R"(// t.Run("a", f))",
       }) {
    EXPECT_THAT(subtests(body, "var cycle = loop\nvar loop = cycle"), ElementsAre()) << body;
  }
  EXPECT_THAT(subtests(R"(t.Run(name(), func(t *testing.T) { t.Run("a", f) }))"),
              ElementsAre("*", "* > a"));
}

TEST(GoScanner, SurvivesEveryTruncationAndDeepNesting) {
  const std::string code = R"go(func TestA(t *testing.T) { /* c */
	for _, c := range []struct{ n string }{{"\u00e9\x41"}, {`b`}} { t.Run(c.n, func(t *testing.T) {}) }
})go";
  for (std::size_t size = code.find('{') + 1; size < code.size(); ++size) {
    EXPECT_FALSE(scan(code.substr(0, size)).parsed) << size;
  }
  EXPECT_EQ(found(code), "TestA:1\n  éA:2\n  b:2\n");
  const std::string open(50'000, '{');
  const std::string close(50'000, '}');
  EXPECT_THAT(subtests(open + R"(t.Run("a", f))" + close), ElementsAre());
}

TEST(GoManifest, IsReadAsUsersSaveIt) {
  const test::Sandbox box;
  box.write(
      "go.mod",
      "\xEF\xBB\xBF// c\r\nmodule \"a.b/c\" // d\r\nuse (\r\n\t./x\r\n\r\n\t\"./y z\"\r\n)\r\nuse "
      "./w\r\n"
      "require (\n\tmodule v1\n)\nignore ./top\nignore any\n");
  const Manifest manifest = read_manifest(box.path("go.mod"));
  EXPECT_EQ(manifest.module, "a.b/c");
  EXPECT_THAT(manifest.uses, ElementsAre("./x", "./y z", "./w"));
  EXPECT_TRUE(manifest.ignores("top/a") && manifest.ignores("a/any/b"));
  EXPECT_FALSE(manifest.ignores("a/top") || manifest.ignores("many"));
}

}  // namespace
}  // namespace assay::go
