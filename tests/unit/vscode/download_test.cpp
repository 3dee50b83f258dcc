#include "vscode/download.hpp"

#include <gmock/gmock.h>

#include "support/sandbox.hpp"

namespace assay::vscode {
namespace {

using testing::HasSubstr;

class WindowsPatch : public testing::Test {
 protected:
  WindowsPatch() {
    box.write("cache/code/Code.exe", "");
    box.write(product, R"({"name": "Code", "win32VersionedUpdate": true})");
  }

  [[nodiscard]] std::string problem(std::string_view cache = "cache") const {
    const Result<> done = detach_from_installer(box.path("cache/code/Code.exe"), box.path(cache));
    return done ? "" : done.error().message;
  }

  test::Sandbox box;
  std::string product = "cache/code/0123456789/resources/app/product.json";
};

TEST_F(WindowsPatch, ChangesThatSettingAloneAndOnlyOnce) {
  for (int round = 0; round < 2; ++round) {
    EXPECT_EQ(problem(), "");
    EXPECT_EQ(box.read(product), R"({"name": "Code", "win32VersionedUpdate": false})");
  }
}

TEST_F(WindowsPatch, LeavesWhatLiesOutsideTheCache) {
  box.write("other/keep", "");
  EXPECT_THAT(problem("other"), HasSubstr("left as it is"));
  ASSERT_TRUE(move_path(box.path(product), box.path("other/product.json")));
  ASSERT_TRUE(make_symbolic_link(box.path("other/product.json"), box.path(product)));
  EXPECT_THAT(problem(), HasSubstr("left as it is"));
  EXPECT_THAT(box.read(product), HasSubstr("true"));
}

TEST_F(WindowsPatch, RefusesALayoutOrASettingThatItDoesNotKnow) {
  for (const char* text : {"{}", "[]", R"({"win32VersionedUpdate": "true"})", "{"}) {
    box.write(product, text);
    EXPECT_THAT(problem(), HasSubstr("boolean win32VersionedUpdate")) << text;
  }
  box.write("cache/code/resources/app/product.json", "{}");
  EXPECT_THAT(problem(), HasSubstr("has 2 product.json"));
}

}  // namespace
}  // namespace assay::vscode
