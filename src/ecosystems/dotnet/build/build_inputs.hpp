// What a project's build depends on.
#pragma once

#include <string>
#include <vector>

#include "ecosystems/dotnet/project/build_report.hpp"
#include "ecosystems/dotnet/project/layout.hpp"
#include "model/changes/inputs.hpp"

namespace assay::dotnet {

struct BuildInputs {
  /// The project, and all that it refers to.
  Strings projects;
  /// The files that a restore depends on, whether they exist or not.
  Strings definitions;
  /// The properties that those read. `*` stands for every variable.
  Strings properties;
  std::vector<Input> all;
};

/// The sources that the SDK's wildcards find beside a project.
Input folder_input(std::string_view project);

/// `reports` of an earlier build add what the files do not show on their face.
BuildInputs inputs_of(const std::string& project, Layout& layout,
                      const std::vector<BuildReport>& reports);

}  // namespace assay::dotnet
