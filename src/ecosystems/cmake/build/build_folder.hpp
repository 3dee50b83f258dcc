// What can be read from a configured build folder.
#pragma once

#include <optional>
#include <string>

#include "model/settings.hpp"

namespace assay::cmake {

/// Written into a folder of assay's own once it is configured.
constexpr std::string_view k_recipe_file = "assay-recipe";

/// The build folder that the settings name, else the most recently configured one at or just
/// below the project's folder.
std::optional<std::string> users_build_folder(const std::string& source_folder,
                                              const Settings& settings);
/// A copied or moved build folder still builds the old sources, so it does not count.
bool is_configured_for(const std::string& folder, const std::string& source_folder);
/// The configuration to build and test. Empty if there is no choice to make.
std::string configuration_of(const std::string& folder, const Settings& settings);
/// The flags that give another build folder the same compilers and options.
Strings choices_made_in(const std::string& folder);
/// The topmost folders that CTest can run in: the build folder, unless only subdirectories
/// enable testing.
Strings ctest_folders(const std::string& folder);
/// The targets that are named like a program that a test runs.
Strings targets_of_tests(const std::string& folder);

}  // namespace assay::cmake
