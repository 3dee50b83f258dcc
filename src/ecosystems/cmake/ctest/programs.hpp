// Asks CTest for its entries, and sorts them into programs.
#pragma once

#include "ecosystems/cmake/native_framework.hpp"
#include "interfaces/build_system.hpp"

namespace assay::cmake {

struct CTestFolders {
  std::string build;
  /// Those in which CTest is to run.
  Strings tested;
  /// Empty if there is no choice to make.
  std::string configuration;
  PathResolver paths;
};

/// Each is a `NativeProgram`. The error is what CTest has printed.
Task<Result<Programs>> registered_programs(ProjectContext& context, const CTestFolders& folders,
                                           const NativeFrameworks& frameworks);

}  // namespace assay::cmake
