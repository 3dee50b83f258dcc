// Which gotest a module has, and how to start it.
#pragma once

#include <optional>
#include <string>

#include "base/process/environment.hpp"
#include "base/result.hpp"
#include "base/text/text.hpp"
#include "node/version_range.hpp"

namespace assay::go {

using node::Version;

/// Older ones leave out verdicts.
constexpr Version k_least_gotest{1, 31, 0};

/// What a module, or all the modules of its go.work, say of gotest.
struct GotestUse {
  bool is_gotest_itself = false;
  bool declares_tool = false;
  bool is_replaced = false;
  bool is_vendored = false;
  /// The highest that any requires, as it is written. Empty if none does.
  std::string pin;
  /// Of the module with that pin.
  std::string folder;

  /// Nothing without a pin, or with the one that stands for a folder's code.
  [[nodiscard]] std::optional<Version> version() const;
};

/// `folder` is a module's, and absolute.
GotestUse gotest_use(const std::string& folder, const Environment& environment);

struct GotestCli {
  Strings command;
  /// Which step chose it, as a phrase.
  std::string origin;
  /// Only `gotest version` can tell that it is new enough.
  bool is_unchecked = false;
  /// It would start sooner as a tool of the module.
  bool could_be_tool = false;
};

/// `setting` is the path that the user gave, or empty. An error if the pin is too old.
Result<GotestCli> choose_gotest(const GotestUse& use, const std::string& go,
                                const std::string& setting);
/// Given what `gotest version` printed.
Result<> check_gotest_version(const GotestCli& cli, std::string_view printed);
/// The arguments of the go command that pin a version and declare it as a tool.
Strings tool_declaration(std::string_view version);

}  // namespace assay::go
