// Builds that repeat the go command's calls, held against the go command.
#include <gmock/gmock.h>
#include <filesystem>
#include <random>

#include "base/fs/files.hpp"
#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

class GoShortBuilds : public GoTest {
 protected:
  struct Edit {
    const char* file;
    /// Goes before the file's marker. `#` stands for a new number.
    const char* text;
    bool breaks = false;
  };

  static constexpr const char* k_in_body = "// body";
  static constexpr const char* k_at_top = "// top";

  void SetUp() override {
    GoTest::SetUp();
    if (IsSkipped() || !contains(other({"go", "version"}).output, "go1.26")) {
      GTEST_SKIP() << "needs Go 1.26 on PATH: see ./dev env";
    }
    top.write_script("bin/go", fmt::format(R"(echo "$1" >> "$0.log"; exec '{}' "$@")",
                                           find_program("go", environment).value()));
    top.write_script("keep", R"(cp "$1" "$0.test")");
    environment["PATH"] = top.path("bin") + ":" + environment["PATH"];
    box.write("go.mod", "module example.com/m\ngo 1.24\n");
    box.write("dep/dep.go", "package dep\nfunc N() int {\nn := 1\n// body\nreturn n }\n// top\n");
    box.write("p/p.go", R"(package p
import ("fmt"; "example.com/m/dep")
func Sum() int {
n := dep.N()
// body
return n }
func Say(text string, values ...any) { fmt.Printf(text, values...) }
// top
)");
    for (const char* package : {"p", "p_test"}) {
      const bool is_own = std::string_view(package) == "p";
      box.write(
          is_own ? "p/in_test.go" : "p/out_test.go",
          fmt::format("package {}\nimport (\"testing\"; {})\nfunc Test{}(t *testing.T) {{\n"
                      "n := Sum()\n// body\nt.Log(n) }}\n// top\n",
                      package, is_own ? "" : R"(. "example.com/m/p")", is_own ? "In" : "Out"));
    }
  }

  void apply(const Edit& edit) {
    const bool is_declaration = contains(edit.text, "func ") || contains(edit.text, "type ");
    const char* marker = is_declaration ? k_at_top : k_in_body;
    const std::string text = replace_all(edit.text, "#", std::to_string(m_number++));
    box.edit(edit.file, marker, fmt::format("{}\n{}", text, marker));
  }

  /// Runs assay and then `go test`, and compares their binaries or their errors. Returns whether
  /// assay did without the go command.
  bool is_short_and_the_same() {
    top.remove("bin/go.log");
    const Answer answer = run({"p"});
    const bool is_short = !contains(top.read("bin/go.log"), "test");
    const Finished native = other({"go", "test", "-exec", "'" + top.path("keep") + "'", "./p"});
    if (native.code != 0) {
      const Json result = answer.lines("result").at(0);
      EXPECT_EQ(result["reason"].text(), "build");
      EXPECT_THAT(result["message"].text(), HasSubstr(".go:"));
      const std::string message = result["message"].text();
      for (const std::string_view line : split_lines(message)) {
        EXPECT_THAT(native.errors, HasSubstr(std::string(line)));
      }
      return is_short;
    }
    // Only the build's id differs, which lies in the first page.
    constexpr std::size_t k_page = 4096;
    EXPECT_TRUE(kept_binary().substr(k_page) == top.read("keep.test").substr(k_page));
    return is_short;
  }

  /// Returns how many builds were short.
  int check_edits(int count) {
    static const std::vector<Edit> edits{{"p/p.go", "n += #"},
                                         {"p/p.go", "n ^= #"},
                                         {"p/in_test.go", "n += #"},
                                         {"p/in_test.go", "t.Run(\"a#\", func(*testing.T) {})"},
                                         {"p/out_test.go", "n += #"},
                                         {"p/out_test.go", "_ = n // #"},
                                         {"p/p.go", "type T# struct{ A int }"},
                                         {"p/p.go", "func init() { _ = fmt.Sprint(#) }"},
                                         {"p/in_test.go", "func helper#() {}"},
                                         {"p/in_test.go", "func TestNew#(t *testing.T) {}"},
                                         {"p/out_test.go", "func Example_n#() {\n// Output: #\n}"},
                                         {"dep/dep.go", "n += #"},
                                         {"p/p.go", "n = \"#\"", true},
                                         {"p/in_test.go", "unused# := 1", true},
                                         {"p/out_test.go", R"(Say("%d#", "text"))", true},
                                         {"p/in_test.go", "t.Logf(\"%d#\")", true},
                                         {"p/in_test.go", "func TestWrong#(n int) {}", true},
                                         {"p/p.go", "if { // #", true}};
    std::mt19937 random(3);  // NOLINT(cert-msc51-cpp,cert-msc32-c): the same edits each time.
    int short_builds = 0;
    for (int done = 0; done < count && !HasFailure(); ++done) {
      const Edit& edit = edits[random() % edits.size()];
      SCOPED_TRACE(fmt::format("edit {}: {} in {}", done, edit.text, edit.file));
      const std::string before = box.read(edit.file);
      apply(edit);
      short_builds += is_short_and_the_same() ? 1 : 0;
      if (edit.breaks) {
        box.write(edit.file, before);
      }
    }
    return short_builds;
  }

 private:
  [[nodiscard]] std::string kept_binary() const {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(box.path(".assay"))) {
      if (entry.path().extension() == ".test") {
        return read_file(entry.path()).value();
      }
    }
    throw std::runtime_error("no binary is kept");
  }

  int m_number = 2;
};

TEST_F(GoShortBuilds, AnEditToABodyNeedsNoGoCommandAndGivesItsBinary) {
  EXPECT_FALSE(is_short_and_the_same());
  apply({"p/p.go", "n += #"});
  EXPECT_FALSE(is_short_and_the_same()) << "this build shows the calls";
  for (const char* file : {"p/out_test.go", "p/p.go", "p/in_test.go"}) {
    apply({file, "n += #"});
    EXPECT_TRUE(is_short_and_the_same()) << file;
  }
  const std::string sound = box.read("p/out_test.go");
  apply({"p/out_test.go", R"(Say("%d", "text"))"});
  EXPECT_FALSE(is_short_and_the_same()) << "vet has to know what Say does";
  box.write("p/out_test.go", sound);
  EXPECT_TRUE(is_short_and_the_same());
  for (const Edit& edit :
       {Edit{"p/in_test.go", "func TestNew(t *testing.T) {}"}, Edit{"dep/dep.go", "n += #"}}) {
    apply(edit);
    EXPECT_FALSE(is_short_and_the_same()) << edit.text;
  }
}

TEST_F(GoShortBuilds, APackageThatItsTestsImportThroughAnotherGoesToTheGoCommand) {
  box.write("via/via.go", "package via\nimport \"example.com/m/p\"\nvar N = p.Sum()\n");
  box.edit("p/out_test.go", "import (", R"(import (_ "example.com/m/via"; )");
  for (int time = 0; time < 3; ++time) {
    apply({"p/p.go", "n += #"});
    EXPECT_FALSE(is_short_and_the_same());
  }
}

TEST_F(GoShortBuilds, SLOW_TwoHundredSeededEditsGiveTheSameProgramOrErrors) {
  const int short_builds = check_edits(200);
  fmt::print("{} builds were short\n", short_builds);
  EXPECT_GT(short_builds, 40);
}

}  // namespace
}  // namespace assay::test
