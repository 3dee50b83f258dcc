#pragma once

#include <string>

#include "base/environment.hpp"
#include "base/result.hpp"

namespace assay::dotnet {

/// A `.runsettings` file, or the lack of one.
struct RunSettings {
  static constexpr int k_batch_size = 200;

  /// Empty without one.
  std::string file;
  /// The user's settings with what assay needs, for VSTest.
  std::string xml;
  /// The same, with many cases or results in a message.
  std::string batched_xml;
  Environment variables;
  bool names_adapters = false;
};

/// `results` is the folder for attachments, unless the file names one.
Result<RunSettings> load_run_settings(const std::string& file, const std::string& results);

}  // namespace assay::dotnet
