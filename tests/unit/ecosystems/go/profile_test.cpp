#include "ecosystems/go/coverage/cover_profile.hpp"

#include <gmock/gmock.h>

#include "support/sandbox.hpp"

namespace assay::test {
namespace {

TEST(GoProfile, OneThatIsCutWithinALineIsRefused) {
  const Sandbox box;
  box.write("a.go", "package m\n\nfunc A() { _ = 1 }\n");
  const std::string profile = "mode: set\nm/a.go:3.10,3.19 1 1\n";
  const auto read = [&](std::string_view text) {
    return go::ProfileReader(box.path(), {{"m", box.path()}}).read(text);
  };
  EXPECT_EQ(CoverageTotals::of(read(profile)->at(0).regions).functions.covered, 1);
  for (std::size_t size = 0; size < profile.size(); ++size) {
    const auto cut = read(profile.substr(0, size));
    EXPECT_TRUE(!cut || cut->empty()) << size;
  }
  EXPECT_THAT(read("mode: set\nm/a.go:3.10,3\n").error().message, testing::HasSubstr("damaged"));
}

}  // namespace
}  // namespace assay::test
