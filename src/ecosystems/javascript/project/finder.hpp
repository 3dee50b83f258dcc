#pragma once

#include <string_view>
#include <vector>

#include <set>
#include "base/text/json.hpp"
#include "interfaces/ecosystem.hpp"

namespace assay::javascript {

constexpr std::string_view k_ecosystem_name = "js";

/// A project is a package that has a test script or a framework, with the packages that its script
/// stands for. Its sources are its scripts, less compiled output, fixtures and the projects within
/// it.
std::vector<Project> find_projects(FileIndex& files, const Selection& selection);

/// The folders that compilers write to, by the manifest and the configurations in one folder.
std::set<std::string> outputs_named_in(FileIndex& files, const std::string& folder);

/// Whether a package's tests run in an Extension Host, as far as its manifest shows.
bool is_extension(const Json& manifest);

/// An error if a framework that the manifest depends on is not installed.
Result<> check_installed(const std::string& folder, const Json& manifest);

}  // namespace assay::javascript
