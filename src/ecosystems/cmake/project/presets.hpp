// Chooses among a project's presets: see cmake-presets(7).
//
// CMake applies the configure preset itself, and CTest the test preset's filters. This reads what
// assay needs to start the build and the tests, which neither tool tells.
#pragma once

#include <optional>
#include <string>

#include "base/hash.hpp"
#include "base/process/environment.hpp"
#include "base/result.hpp"
#include "base/text/json.hpp"

namespace assay::cmake {

/// As the name of a preset, it asks for none.
constexpr std::string_view k_no_preset = "none";

struct BuildPreset {
  Environment environment;
  std::string configuration;
  Strings targets;
  Strings tool_options;
};

struct TestPreset {
  std::string name;
  Environment environment;
  std::string configuration;
  /// The members of its `execution`.
  std::map<std::string, Json> execution;
  std::string resource_file;
  /// `KEY=VALUE`, in place of those of CTest's configuration file.
  Strings overwrites;
};

/// A configure preset, with those that build and test what it makes.
struct Preset {
  std::string name;
  /// Absolute. Empty if it names none.
  std::string folder;
  /// Of the files that define it.
  Hash files = k_no_hash;
  BuildPreset build;
  std::optional<TestPreset> test;
};

struct PresetChoice {
  std::optional<Preset> preset;
  /// What the user should know, if none was obvious.
  std::string doubt;
  /// Then, a test preset whose filter they all have. Only that filter counts.
  std::optional<TestPreset> filter;

  [[nodiscard]] const std::optional<TestPreset>& test_preset() const {
    return preset && preset->test ? preset->test : filter;
  }
};

struct PresetQuestion {
  std::string source_folder;
  /// Of a test preset, or else a configure preset. Without it, the obvious one is taken.
  std::string name;
  /// A build folder that the user has configured, if any, and its generator.
  std::string configured_folder;
  std::string generator;
};

Result<PresetChoice> choose_preset(const PresetQuestion& question, const Environment& environment);

}  // namespace assay::cmake
