// The seven steps that choose a gotest.
#include "ecosystems/go/gotest/gotest_cli.hpp"

#include <gmock/gmock.h>

#include "support/sandbox.hpp"

namespace assay::go {
namespace {

class GotestChoice : public testing::Test {
 protected:
  /// In manifests and answers, `M` is gotest's module.
  void write(std::string_view file, std::string_view text) const {
    box.write(file, replace_all(text, "M", "github.com/mvrahden/go-test"));
  }

  [[nodiscard]] std::string chosen(const std::string& setting = "",
                                   std::string_view module = ".") const {
    const auto cli = choose_gotest(gotest_use(box.path(module), {}), "go", setting);
    return replace_all(
        cli ? join(cli->command, " ") + (cli->could_be_tool ? ", offered as a tool" : "")
            : cli.error().message,
        "github.com/mvrahden/go-test", "M");
  }

  test::Sandbox box;
};

TEST_F(GotestChoice, FirstTheSetting) {
  write("go.mod", "module M\ntool M/cmd/gotest\n");
  EXPECT_EQ(chosen("/bin/gotest"), "/bin/gotest");
}

TEST_F(GotestChoice, SecondItsOwnModule) {
  write("go.mod", "module M\ntool M/cmd/gotest\n");
  EXPECT_EQ(chosen(), "go run M/cmd/gotest");
}

TEST_F(GotestChoice, ThirdAToolDirective) {
  write("go.mod", "\xEF\xBB\xBFmodule a\r\ntool (\r\n\tM/cmd/gotest\r\n)\r\nreplace M => ../b\r\n");
  EXPECT_EQ(chosen(), "go tool M/cmd/gotest");
}

TEST_F(GotestChoice, FourthAReplacement) {
  write("go.mod", "module a\nrequire M v1.2.0\nreplace (\n M v1.2.0 => ../b\n)\n");
  EXPECT_EQ(chosen(), "go run M/cmd/gotest");
}

TEST_F(GotestChoice, FifthAPin) {
  write("go.mod", "module a\nrequire (\n M v1.31.0 // indirect\n)\n");
  EXPECT_EQ(chosen(), "go run M/cmd/gotest@v1.31.0, offered as a tool");
  box.write("vendor/modules.txt", "");
  EXPECT_EQ(chosen(), "go run M/cmd/gotest@v1.31.0");
}

TEST_F(GotestChoice, SixthAnOldPinIsRefused) {
  write("go.mod", "module a\nrequire M v1.30.3-0.20260901000000-abcdefabcdef\n");
  EXPECT_THAT(chosen(), testing::AllOf(testing::HasSubstr("at v1.30.3"),
                                       testing::HasSubstr("go get -tool M/cmd/gotest@latest")));
}

TEST_F(GotestChoice, SeventhTheLatest) {
  write("go.mod", "module a\nrequire M-other v1.31.0\n");
  EXPECT_EQ(chosen(), "go run M/cmd/gotest@latest");
}

TEST_F(GotestChoice, EveryModuleOfAWorkspaceCounts) {
  write("go.work", "use (\n ./a\n ./b\n)\n");
  write("a/go.mod", "module a\nrequire M v1.9.0\n");
  write("b/go.mod", "module b\nrequire M v1.40.0\n");
  EXPECT_EQ(chosen("", "a"), "go run M/cmd/gotest@v1.40.0, offered as a tool");
  write("b/go.mod", "module b\ntool M/cmd/gotest\n");
  EXPECT_EQ(chosen("", "a"), "go tool M/cmd/gotest");
}

}  // namespace
}  // namespace assay::go
