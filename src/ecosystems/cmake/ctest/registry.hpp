#pragma once

#include "ecosystems/cmake/ctest/listing.hpp"
#include "interfaces/build_system.hpp"

namespace assay::cmake {

/// Runs what CTest would, with its properties and fixtures. `lock` is that of the build folder.
std::shared_ptr<TestRegistry> make_ctest_registry(ProjectContext& context, std::string build_folder,
                                                  CTestRules rules, Lease lock);

}  // namespace assay::cmake
