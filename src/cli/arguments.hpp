#pragma once

#include <cstdint>
#include <optional>
#include <string>

#include "base/result.hpp"
#include "base/text/text.hpp"
#include "engine/workspace/config.hpp"
#include "model/run/run_options.hpp"
#include "model/run/selection.hpp"
#include "model/run/shard.hpp"
#include "model/tree/declaration.hpp"
#include "smoke/records.hpp"

namespace assay::cli {

/// Those of `smoke` and `dev`.
struct SmokeArguments {
  std::string path = ".";
  /// Its corpus file is as it was given.
  SmokeOptions options;
  /// The file for the report, or for the log.
  std::optional<std::string> output;
  std::optional<std::string> against;
  bool is_ascii = false;
};

/// The command line, checked as far as it can be without a workspace.
struct Arguments {
  enum class Command : std::uint8_t {
    print,
    list,
    run,
    flaky,
    verify,
    import_reports,
    watch,
    triage,
    promote,
    smoke,
    dev,
    coverage,
    spec,
    focus,
    scaffold,
    serve,
    doctor,
    host
  };

  Command command = Command::print;
  /// For `print`: the help or the version.
  std::string text;
  /// The workspace, if `-C` names it.
  std::optional<std::string> folder;

  Purpose purpose = Purpose::look;
  Strings paths;
  Strings ids;
  std::optional<std::string> grep;
  std::optional<std::string> skip;
  Strings tags;
  Strings skipped_tags;
  bool failed = false;

  bool json = false;
  bool refresh = false;
  bool show_ids = false;
  bool show_history = false;

  std::optional<std::string> format;
  /// For `coverage`.
  bool clears = false;
  /// For `focus`: what to give the selection. Without one, the markers are listed.
  std::optional<Marker> marker;
  /// For `scaffold`.
  std::string target;
  /// For `import`.
  Strings reports;
  bool is_partial = false;

  SmokeArguments smoke;
  RunOptions run;
  /// By `--env` and `--set`.
  Config overrides;
  /// The options that a rerun needs too, each as its name and any value.
  std::vector<Strings> lasting;
  /// For `flaky`.
  std::optional<Duration> hunt_budget;
  std::optional<Shard> shard;
  std::optional<std::string> timings;
  std::optional<std::string> junit;
  bool ci = false;
  bool explains = false;
  bool quiet = false;
  bool verbose = false;

  [[nodiscard]] bool has_selection() const {
    return !paths.empty() || !ids.empty() || grep || skip || !tags.empty() ||
           !skipped_tags.empty() || failed;
  }
};

Result<Arguments> parse_arguments(int argc, const char* const* argv);

}  // namespace assay::cli
