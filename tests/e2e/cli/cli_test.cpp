#include <gmock/gmock.h>
#include <filesystem>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::MatchesRegex;

/// These need no toolchain: nothing may start before the input is known to be good.
class Cli : public AssayTest {
 protected:
  Cli() {
    box.copy("examples/go");
    box.write_script("bin/go", "touch \"$0.started\"");
    environment["PATH"] = box.path("bin") + ":/usr/bin:/bin";
    environment.erase("GOROOT");
  }

  void expect_refusal(const Strings& arguments, int code, const char* message) const {
    const Answer answer = assay(arguments);
    EXPECT_EQ(answer.code, code) << join(arguments, " ");
    EXPECT_EQ(answer.output, "");
    EXPECT_THAT(answer.errors, AllOf(MatchesRegex("assay: [^\n]*\n"), HasSubstr(message)));
    EXPECT_FALSE(box.exists("bin/go.started"));
  }
};

TEST_F(Cli, HelpHasExamplesAndTheVersionIsOneLine) {
  EXPECT_THAT(assay({"--version"}).output, MatchesRegex("assay [0-9]+\\.[0-9]+\\.[0-9]+\n"));
  EXPECT_THAT(assay({"--help"}).output, AllOf(HasSubstr("doctor"), HasSubstr("Examples:")));
  EXPECT_THAT(assay({"run", "--help"}).output,
              AllOf(HasSubstr("--retries"), HasSubstr("Examples:")));
  EXPECT_EQ(assay({"list", "-h"}).code, 0);
  EXPECT_EQ(assay({"help"}).output, assay({"--help"}).output);
  EXPECT_THAT(assay({"help", "fuzz", "triage"}).output, HasSubstr("Usage: assay fuzz triage"));
}

TEST_F(Cli, BadUsageGetsOneMessageBeforeAnythingRuns) {
  expect_refusal({}, 2, "name a command");
  expect_refusal({"check"}, 2, "'check' is none of the commands: list, run, ");
  expect_refusal({"run", "--bogus"}, 2, "--bogus");
  expect_refusal({"run", "--grep", ""}, 2, "--grep is empty");
  expect_refusal({"run", "--grep", "[z"}, 2, "not a valid regular expression");
  expect_refusal({"run", "--timeout", "5"}, 2, "such as 500ms");
  expect_refusal({"run", "--retries", "-1"}, 2, "--retries");
  expect_refusal({"run", "-j", "0"}, 2, "from 1 to");
  expect_refusal({"run", "--junit", "cart"}, 2, "is a folder");
  expect_refusal({"run", "--junit", "go.mod/report.xml"}, 2, "Choose another path");
  expect_refusal({"run", "cart/cart_test.go:0"}, 2, "lines start at 1");
  expect_refusal({"run", "/usr"}, 2, "outside the workspace");
  expect_refusal({"-C", "nowhere", "list"}, 2, "is not a folder");
  box.write("assay.toml", "retries = \"many\"");
  expect_refusal({"run"}, 2, "assay.toml:1: retries must be");
}

TEST_F(Cli, ASelectionThatMatchesNothingIsNeverAPass) {
  for (const char* verb : {"run", "list"}) {
    expect_refusal({verb, "--grep", "NoSuchTest"}, 3, "matches no test");
    expect_refusal({verb, "--id", "go:cart::TestGone"}, 3, "no test has the id");
    expect_refusal({verb, "--id", "nonsense"}, 3, "no test has the id");
    expect_refusal({verb, "cart/cart_test.go:1"}, 3, "no test is at");
    expect_refusal({verb, "cart/cart.go"}, 3, "no test is in");
    expect_refusal({verb, "TestTotal"}, 3, "use --grep");
    expect_refusal({verb, "--failed"}, 3, "failed in its last run");
  }
  EXPECT_EQ(run({"--grep", "NoSuchTest"}).totals(), "0 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(Cli, AnEmptyFolderGetsAHintAndNoState) {
  const Sandbox empty;
  expect_refusal({"-C", empty.path(), "run"}, 3, "assay doctor");
  EXPECT_FALSE(empty.exists(".assay"));
}

TEST_F(Cli, AMissingOrOldToolIsNamedWithItsRemedy) {
  box.write("VERSION", "go1.19.8");
  expect_refusal({"run"}, 2, "Go 1.21 or later");
  environment["PATH"] = "";
  expect_refusal({"run"}, 2, "not on PATH: install Go");
  const Answer doctor = assay({"doctor"});
  EXPECT_EQ(doctor.code, 2);
  EXPECT_THAT(doctor.output, AllOf(HasSubstr("module example.com/shop"), HasSubstr("install Go")));
}

TEST_F(Cli, AMissingToolErrsItsProjectWhenOthersCanRun) {
  box.write("VERSION", "go1.19.8");
  box.write("c/CMakeLists.txt",
            "project(c NONE)\nenable_testing()\nadd_test(NAME fine COMMAND true)");
  const Answer answer = run({"c", "cart"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"fine", "passed"}, {"TestTotal", "errored:build"}}));
  EXPECT_EQ(answer.code, 1);
}

TEST_F(Cli, ListingReadsFilesOnly) {
  box.copy("examples/cmake");
  box.write_script("bin/cmake", "touch \"$0.started\"");
  const Answer answer = list();
  EXPECT_EQ(answer.code, 0);
  EXPECT_EQ(place(answer["TestTotal > empty cart"]),
            box.place_of("cart/cart_test.go", "empty cart"));
  EXPECT_EQ(place(answer["roman_test.cpp > Roman > RepeatsLetters"]), "roman_test.cpp:5");
  EXPECT_FALSE(box.exists("bin/go.started") || box.exists("bin/cmake.started"));
  EXPECT_EQ(box.read(".assay/.gitignore"), "*\n");
}

TEST_F(Cli, ANodeLineHasTheFieldsOfTheContract) {
  EXPECT_EQ(
      list({"cart/cart_test.go:15"}).output,
      R"({"type":"node","id":"go:cart","parent":null,"kind":"group","path":["example.com/shop/cart"],"file":null,"line":null,"verdict":null,"stale":false,"provisional":false}
{"type":"node","id":"go:cart::TestTotal","parent":"go:cart","kind":"test","path":["example.com/shop/cart","TestTotal"],"file":"cart/cart_test.go","line":9,"verdict":null,"stale":false,"provisional":true}
{"type":"node","id":"go:cart::TestTotal::empty_cart","parent":"go:cart::TestTotal","kind":"test","path":["example.com/shop/cart","TestTotal","empty cart"],"file":"cart/cart_test.go","line":15,"verdict":null,"stale":false,"provisional":true}
)");
}

TEST_F(Cli, PathsCanBeSpelledInManyWays) {
  std::filesystem::create_directory_symlink("cart", box.path("link"));
  const std::string expected = list({"cart"}).output;
  for (const std::string& path : Strings{"./cart/", "cart/...", box.path("cart"), "money/../cart",
                                         "link", "cart/cart_test.go", "cart/cart_test.go:9:6"}) {
    EXPECT_EQ(list({path}).output, expected) << path;
  }
  EXPECT_EQ(list({"./..."}).output, list().output);
}

TEST_F(Cli, FilesAsUsersSaveThemGiveTheSameTree) {
  box.copy("examples/cmake");
  const std::string clean = list().output;
  for (const char* file :
       {"go.mod", "cart/cart_test.go", "money/money_test.go", "CMakeLists.txt", "roman_test.cpp"}) {
    box.write(file, "\xEF\xBB\xBF" + replace_all(box.read(file), "\n", "\r\n"));
  }
  std::filesystem::create_directory_symlink("..", box.path("cart/up"));
  std::filesystem::create_symlink("loop_test.go", box.path("cart/loop_test.go"));
  box.write("cart/testdata/hidden_test.go", "package h\nfunc TestHidden(t *testing.T) {}");
  box.write("cart/_draft_test.go", "package cart\nfunc TestDraft(t *testing.T) {}");
  EXPECT_EQ(list().output, clean);
}

TEST_F(Cli, AHalfWrittenFileKeepsItsTestsAndLeavesNoGhost) {
  const std::string source = box.read("cart/cart_test.go");
  const Verdicts before = list({"cart"}).verdicts();
  box.write("cart/cart_test.go", "package cart\n/* " + source);
  EXPECT_EQ(list({"cart"}).verdicts(), before);
  box.write("cart/cart_test.go", replace_all(source, "TestTotal", "TestSum"));
  EXPECT_FALSE(list({"cart"}).verdicts().contains("TestTotal"));
  box.edit_covertly("cart/cart_test.go", "TestSum", "TestAdd");
  EXPECT_TRUE(list({"cart"}).verdicts().contains("TestAdd > empty cart"));
}

TEST_F(Cli, ExcludedPathsAreNotSearched) {
  box.write("assay.toml", R"(exclude = ["./mon*"])");
  EXPECT_EQ(list().output, list({"cart"}).output);
}

}  // namespace
}  // namespace assay::test
