// Coverage by the tool that the test project itself refers to.
#pragma once

#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

/// Where the restore has put the assemblies of `coverlet.collector`, which no build copies.
Result<std::string> collector_folder(const BuildReport& report);
/// Makes runs through VSTest leave their reports below `folder`. The error has the remedy.
Result<> collect_through_vstest(Assembly& assembly, const std::string& folder);
/// The same for a program of Microsoft.Testing.Platform.
Result<> collect_through_platform(Assembly& assembly, const std::string& folder);
/// All that the reports below a folder say. An error if there is none.
Result<std::vector<FileCoverage>> read_reports(const std::string& folder, const std::string& root);

}  // namespace assay::dotnet
