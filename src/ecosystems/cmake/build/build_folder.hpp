// What can be read from a configured build folder.
#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "model/settings.hpp"

namespace assay::cmake {

/// Written into a folder of assay's own once it is configured.
constexpr std::string_view k_recipe_file = "assay-recipe";
/// Marks a folder that assay has made for a preset that was named. It is no sign of how the user
/// usually builds.
constexpr std::string_view k_named_preset_file = "CMakeFiles/assay-named-preset";

/// The build folder that the settings name, else the most recently configured one at or just
/// below the project's folder.
std::optional<std::string> users_build_folder(const std::string& source_folder,
                                              const Settings& settings);
/// A copied or moved build folder still builds the old sources, so it does not count.
bool is_configured_for(const std::string& folder, const std::string& source_folder);
std::string generator_of(const std::string& folder);
/// Empty unless its generator builds several.
std::string first_configuration_of(const std::string& folder);
/// The flags that give another build folder the same compilers and options.
Strings choices_made_in(const std::string& folder);
/// The topmost folders that CTest can run in: the build folder, unless only subdirectories
/// enable testing.
Strings ctest_folders(const std::string& folder);

/// What the scripts for CTest say before anything is built. Programs go by their files' names.
struct TestCommands {
  /// By the name of a test, its command and the program that starts with.
  std::multimap<std::string, Strings> commands;
  std::multimap<std::string, std::string> programs;
  /// Those of tests that are not disabled, and any that are among their arguments.
  std::set<std::string> mentioned;
  /// The targets whose tests a discovery module registers.
  std::set<std::string> discovered;
};

TestCommands read_test_commands(const std::string& folder);
bool has_any_test(const std::string& folder);

/// Options of the cache that are off, and whose names speak of tests.
struct TestOptions {
  /// Such as BUILD_TESTING: the project's own switch for all of its ordinary tests.
  Strings sure;
  Strings possible;
};

TestOptions test_options_of(const std::string& folder);

}  // namespace assay::cmake
