#include <gmock/gmock.h>

#include "fuzz/target.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

TEST(FuzzTargets, KeepTheirRulesOnTheirSeeds) {
  for (const fuzz::Target& target : fuzz::all_targets()) {
    const Strings seeds = target.seeds(source_path("."));
    EXPECT_FALSE(seeds.empty()) << target.name;
    for (const std::string& seed : seeds) {
      EXPECT_NO_THROW(target.check(seed)) << target.name << ":\n" << seed;
    }
  }
}

}  // namespace
}  // namespace assay::test
