// How assay's results compare with those of the projects' own test commands.
#pragma once

#include <algorithm>
#include <cstdint>
#include <optional>
#include <string>
#include <vector>

#include "base/text/text.hpp"
#include "model/run/verdict.hpp"

namespace assay {

struct Difference {
  enum class Type : std::uint8_t {
    /// One side fails as a whole, and the other passes.
    exit_code,
    /// Only the project's own command has the test.
    missing,
    /// Only assay has it.
    extra,
    different,
  };

  Type type = Type::different;
  std::string id;
  Strings path;
  std::optional<Verdict> native;
  std::optional<Verdict> own;
  /// It went away when both sides ran again.
  bool is_flaky = false;
};

enum class Agreement : std::uint8_t {
  /// Nothing differs, but no test ran, the report is unreadable, or both sides fail and may do so
  /// for different reasons.
  unclear,
  agrees,
  differs,
};

/// One native command, beside assay's run of the same projects.
struct CommandComparison {
  /// As shell text.
  std::string command;
  /// Relative to the workspace.
  std::string folder;
  /// As a shell gives it.
  int exit_code = 0;
  Duration duration{};
  /// The end of what it printed, or of the errors in its report.
  std::string output;
  /// How many tests it has reported by name. Nothing if it cannot report them.
  std::optional<std::size_t> named_tests;
  /// Why its report could not be read.
  std::string report_error;
  std::vector<Difference> differences;
  bool has_own_results = false;
  /// The tests that it gave up before, and that assay has a verdict for.
  std::size_t unreached_tests = 0;

  [[nodiscard]] Agreement agreement() const {
    if (!std::ranges::all_of(differences, &Difference::is_flaky)) {
      return Agreement::differs;
    }
    if (!report_error.empty()) {
      return Agreement::unclear;
    }
    const bool has_evidence = named_tests ? *named_tests > 0 : exit_code == 0 && has_own_results;
    return has_evidence || !differences.empty() ? Agreement::agrees : Agreement::unclear;
  }
};

struct Verification {
  std::vector<CommandComparison> commands;
  /// Of assay's one run of them all.
  Duration duration{};

  [[nodiscard]] std::size_t count(Agreement agreement) const {
    return std::ranges::count(commands, agreement, &CommandComparison::agreement);
  }
  [[nodiscard]] Agreement agreement() const {
    Agreement all = Agreement::unclear;
    for (const CommandComparison& command : commands) {
      all = std::max(all, command.agreement());
    }
    return all;
  }
};

}  // namespace assay
