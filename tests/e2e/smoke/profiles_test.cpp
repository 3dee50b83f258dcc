// The suites of tests/smoke, which are in JavaScript, as the profiles are.
#include "support/javascript.hpp"

namespace assay::test {
namespace {

template <class Base>
class ScriptedSuite : public Base {
 protected:
  ScriptedSuite() { this->environment["ASSAY_BINARY"] = binary_path("assay"); }
};

using SmokeProfile = ScriptedSuite<NodeTest>;

TEST_F(SmokeProfile, OfTheBibleApp) {
  expect_node_tests_pass("tests/smoke/bible.test.mjs");
}

TEST_F(SmokeProfile, DrivesTheMockHostUnderJestAndVitest) {
  expect_node_tests_pass("tests/smoke/mock_host.test.mjs");
}

TEST_F(SmokeProfile, ShowsItsPanelsInDeveloperMode) {
  if (!find_program("chromium", environment)) {
    GTEST_SKIP() << "needs chromium on PATH: see ./dev env";
  }
  expect_node_tests_pass("tests/smoke/dev_page.test.mjs");
}

TEST_F(SmokeProfile, OfVsCodeForTheWeb) {
  expect_node_tests_pass("tests/smoke/vscode_web.test.mjs");
}

using SmokeInAHost = ScriptedSuite<HostTest>;

TEST_F(SmokeInAHost, SLOW_CatchesWhatOnlyAnExtensionHostShows) {
  expect_node_tests_pass("tests/smoke/vscode_desktop.test.mjs");
}

}  // namespace
}  // namespace assay::test
