#pragma once

#include <string>

#include "base/process/environment.hpp"
#include "base/result.hpp"
#include "ecosystems/dotnet/project/build_report.hpp"

namespace assay::dotnet {

/// A `.runsettings` file, or the lack of one.
struct RunSettings {
  static constexpr int k_batch_size = 200;

  struct Purpose {
    /// Many cases or results go in one message.
    bool batches = false;
    /// The user's own filters hold. Otherwise `where` takes the place of `NUnit.Where`.
    bool applies_filter = false;
    std::string where;
  };

  /// Empty without one.
  std::string file;
  /// The user's settings with what assay always needs.
  std::string xml;
  Environment variables;
  /// The user's `TestCaseFilter`, and any that the project adds to it.
  std::string filter;
  /// The user's `NUnit.Where`.
  std::string where;
  bool names_adapters = false;
  /// There is a file, or the project sets something that one could.
  bool is_customised = false;
  bool needs_tests = false;

  /// Turns on the coverlet collector in one folder, and has it write below another.
  void collect_coverage(const std::string& collector, const std::string& results);

  /// What VSTest is given.
  [[nodiscard]] std::string xml_for(const Purpose& purpose) const;
  /// What Microsoft.Testing.Platform is given in place of the file, where its filters are not to
  /// apply.
  [[nodiscard]] std::string xml_with_only(const std::string& own_where) const;
};

/// A `TestCaseFilter` that lets through what both do. Either may be empty.
std::string both_filters(std::string_view one, std::string_view other);
/// `results` is the folder for attachments, unless the file or the project names one.
Result<RunSettings> load_run_settings(const VsTestProperties& properties,
                                      const std::string& results);

}  // namespace assay::dotnet
