#pragma once

#include <string>

#include "base/process/environment.hpp"
#include "base/result.hpp"

namespace assay::dotnet {

/// A `.runsettings` file, or the lack of one.
struct RunSettings {
  static constexpr int k_batch_size = 200;

  struct Purpose {
    /// Many cases or results go in one message.
    bool batches = false;
    bool applies_filter = false;
  };

  /// Empty without one.
  std::string file;
  /// The user's settings with what assay always needs.
  std::string xml;
  Environment variables;
  /// The user's `TestCaseFilter`.
  std::string filter;
  bool names_adapters = false;

  /// Turns on the coverlet collector in one folder, and has it write below another.
  void collect_coverage(const std::string& collector, const std::string& results);

  /// What VSTest is given.
  [[nodiscard]] std::string xml_for(Purpose purpose) const;
};

/// `results` is the folder for attachments, unless the file names one.
Result<RunSettings> load_run_settings(const std::string& file, const std::string& results);

}  // namespace assay::dotnet
