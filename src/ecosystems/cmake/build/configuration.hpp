// Chooses a project's build folder for one run, and configures it.
#pragma once

#include "ecosystems/cmake/project/presets.hpp"
#include "interfaces/services.hpp"

namespace assay::cmake {

/// Where and how the user builds a project.
struct UsersBuild {
  /// Empty if they have no folder, and no preset names one.
  std::string folder;
  PresetChoice choice;
};

/// The one to build and test in a folder, such as "Debug". Empty if there is no choice to make.
std::string configuration_for(const std::string& folder, const Settings& settings,
                              const std::optional<Preset>& preset);

Result<UsersBuild> users_build(const std::string& source_folder, const Settings& settings,
                               const Environment& environment);

/// The error holds the output.
Task<Result<>> run_cmake(RunServices& services, Strings arguments, const std::string& folder,
                         const Environment& variables = {});

class Configuration {
 public:
  explicit Configuration(ProjectContext& context);

  /// Gives the folder to lock.
  Task<Result<std::string>> choose_folder();
  Task<Result<>> configure();

  [[nodiscard]] const std::string& source() const { return m_source; }
  [[nodiscard]] const std::string& folder() const { return m_folder; }
  [[nodiscard]] const std::optional<Preset>& preset() const { return m_preset; }
  [[nodiscard]] const std::optional<TestPreset>& test_preset() const { return m_test_preset; }
  /// See `configuration_for`.
  [[nodiscard]] std::string name() const;
  [[nodiscard]] bool is_for_benchmarks() const { return m_services.purpose() == Purpose::bench; }
  /// Whether the test preset makes it an error to have none.
  [[nodiscard]] bool needs_tests() const;
  /// For a folder in which CTest lists nothing.
  [[nodiscard]] std::string why_no_tests() const;

 private:
  [[nodiscard]] std::string benchmark_configuration() const;
  [[nodiscard]] Strings common_arguments() const;
  [[nodiscard]] bool is_preset_named() const;
  [[nodiscard]] Strings preset_stamps() const;
  [[nodiscard]] bool has_applied_preset() const;
  Task<Result<>> configure_users_folder();
  Task<Result<>> configure_own_folder();
  Task<Result<>> turn_tests_on();

  ProjectContext& m_context;
  RunServices& m_services;
  std::string m_source;
  std::string m_folder;
  bool m_is_users_folder = false;
  std::optional<Preset> m_preset;
  std::optional<TestPreset> m_test_preset;
  /// Those of the user's folder, for one of assay's own.
  Strings m_choices;
};

}  // namespace assay::cmake
