// The suites of tests/smoke, which are in JavaScript, as the profiles are.
#include <gmock/gmock.h>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

template <class Base>
class ScriptedSuite : public Base {
 protected:
  void expect_passes(const std::string& file, int count) {
    this->environment["ASSAY_BINARY"] = binary_path("assay");
    const Finished node =
        this->other({"node", "--test", "--test-reporter=tap", source_path("tests/smoke/" + file)});
    EXPECT_EQ(node.code, 0) << node.output;
    EXPECT_THAT(node.output, testing::HasSubstr(fmt::format("# pass {}\n", count)));
  }
};

using SmokeProfile = ScriptedSuite<NodeTest>;

TEST_F(SmokeProfile, OfTheBibleApp) {
  expect_passes("bible.test.mjs", 112);
}

TEST_F(SmokeProfile, DrivesTheMockHostUnderJestAndVitest) {
  expect_passes("mock_host.test.mjs", 20);
}

TEST_F(SmokeProfile, OfVsCodeForTheWeb) {
  expect_passes("vscode_web.test.mjs", 50);
}

using SmokeInAHost = ScriptedSuite<HostTest>;

TEST_F(SmokeInAHost, CatchesWhatOnlyAnExtensionHostShows) {
  expect_passes("vscode_desktop.test.mjs", 38);
}

}  // namespace
}  // namespace assay::test
