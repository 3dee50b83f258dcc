#pragma once

#include <vector>

#include "ecosystems/dotnet/build/build_inputs.hpp"

namespace assay::dotnet {

/// Whether all that MSBuild does after an edit to a C# file is to compile and to copy the results.
/// That is known only of the plain SDK, with no target of the user's or of an unknown package.
bool is_plain_build(const std::string& project, const std::vector<BuildReport>& reports,
                    const BuildInputs& inputs);

}  // namespace assay::dotnet
