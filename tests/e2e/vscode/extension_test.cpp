// The suites of editors/vscode.
#include <sys/file.h>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

class Extension : public HostTest {
 protected:
  void SetUp() override {
    HostTest::SetUp();
    for (const char* tool : {"go", "dlv", "dotnet"}) {
      if (!find_program(tool, environment)) {
        GTEST_SKIP() << "needs " << tool << " on PATH: see ./dev env";
      }
    }
    // Both suites bundle into one folder.
    flock(m_turn.get(), LOCK_EX);
  }

 private:
  Descriptor m_turn = create_file(binary_path("extension.lock")).value();
};

TEST_F(Extension, ItsOwnTestsPassInARealHost) {
  environment["ASSAY_STATE_DIR"] = box.path(".assay");
  const Answer answer = run({"-C", source_path("editors/vscode")});
  EXPECT_TRUE(answer.has_only_passes()) << answer.output;
}

TEST_F(Extension, SLOW_ItsPackageWorksInABrowser) {
  expect_node_tests_pass("editors/vscode/browser/editor.test.mjs");
}

TEST_F(Extension, ThePageAgreesWithTheStoreAfterRandomSteps) {
  expect_node_tests_pass("editors/vscode/browser/walk.test.mjs");
}

TEST_F(Extension, SLOW_ThePageAgreesWithTheStoreInEverydayUse) {
  expect_node_tests_pass("editors/vscode/browser/verdicts.test.mjs");
}

TEST_F(Extension, SLOW_ADeletedFailureLeavesNoParentRedInOtherLanguages) {
  expect_node_tests_pass("editors/vscode/browser/deleted_tests.test.mjs");
}

TEST_F(Extension, TheHtmlPagesWorkOnAPhoneAndByKeyboard) {
  expect_node_tests_pass("editors/vscode/browser/pages.test.mjs");
}

TEST_F(Extension, SLOW_CoverageAndContinuousRunWorkInABrowser) {
  expect_node_tests_pass("editors/vscode/browser/coverage.test.mjs");
}

TEST_F(Extension, SLOW_BenchmarksAndFuzzingWorkInABrowser) {
  expect_node_tests_pass("editors/vscode/browser/bench_fuzz.test.mjs");
}

}  // namespace
}  // namespace assay::test
