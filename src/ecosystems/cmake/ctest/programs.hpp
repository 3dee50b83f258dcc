// Sorts CTest's entries into programs.
#pragma once

#include "ecosystems/cmake/ctest/listing.hpp"
#include "ecosystems/cmake/native_framework.hpp"

namespace assay::cmake {

using NativePrograms = std::vector<std::shared_ptr<NativeProgram>>;

/// It blocks, as it reads the programs' files.
NativePrograms sort_into_programs(const CTestListing& listing, const CTestFolders& folders,
                                  const NativeFrameworks& frameworks);

}  // namespace assay::cmake
