// The `global.json` that applies to a project.
#pragma once

#include <string>

#include "base/text/json.hpp"
#include "ecosystems/dotnet/project/sdk.hpp"

namespace assay::dotnet {

/// Whether it puts `dotnet test` into the mode of Microsoft.Testing.Platform.
bool chooses_testing_platform(const std::string& project);

/// Whether the `sdk` of such a file lets in an SDK of this version.
bool accepts_sdk(const Json& sdk, std::string_view version);
/// Fails if no installed SDK will do. It does not ask `dotnet`, which the file can lead to an SDK
/// within the workspace.
Result<> check_pinned_sdk(const std::string& project, const Installation& installation,
                          const std::string& root);

}  // namespace assay::dotnet
