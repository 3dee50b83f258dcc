#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace assay {

/// Why `--affected` chose a test.
struct AffectedReason {
  enum class Type : std::uint8_t {
    never_ran,
    failed,
    /// The test ran a function that has changed.
    function,
    /// The dependency graph leads from the test to a change.
    dependency,
    /// A flag, a setting or a variable differs from its last run.
    settings,
    /// Its last run left no record of what it opened.
    unrecorded,
    /// A build has changed the programs that it uses.
    rebuilt,
  };

  Type type = Type::never_ran;
  /// What has changed.
  std::string file;
  std::string function;
  /// Why coverage could not rule the test out, if there is any.
  std::string_view doubt;
  std::string variable;

  [[nodiscard]] std::string_view code() const;
  [[nodiscard]] std::string message() const;
};

}  // namespace assay
