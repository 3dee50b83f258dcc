#pragma once

#include "cli/arguments.hpp"

namespace assay::cli {

/// Options that `parse_arguments` checks, so that its messages can say what to write instead.
struct Unchecked {
  std::optional<std::string> timeout;
  std::optional<std::string> retries;
  std::optional<std::string> jobs;
  std::optional<std::string> port;
  std::optional<std::string> min_coverage;
  std::optional<std::string> since;
  std::optional<std::string> shard;
  std::optional<std::string> count;
  std::optional<std::string> gate;
  std::optional<std::string> against_ref;
  std::optional<std::string> profile;
  std::optional<std::string> budget;
  std::optional<std::string> call_limit;
  std::optional<std::string> repeat;
  std::optional<std::string> seed;
  Strings variables;
  Strings assignments;
  /// By `--ci` or `--no-ci`.
  std::optional<bool> ci;
  bool affected = false;
  bool wait = false;
  bool shuffle = false;
  bool until_fail = false;
};

struct GivenOptions {
  Arguments arguments;
  Unchecked unchecked;
  /// Its last word, such as "triage".
  std::string command_name;
};

/// Declares every command and option, and reads the command line by that.
Result<GivenOptions> read_options(int argc, const char* const* argv);

}  // namespace assay::cli
