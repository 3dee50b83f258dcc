#include "ecosystems/cmake/build/build_errors.hpp"

#include <algorithm>

#include "base/text/excerpt.hpp"
#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"

namespace assay::cmake {
namespace {

constexpr std::ptrdiff_t k_max_lines = 30;

/// Drops progress, and the build tool's own account of the failure.
Strings remarks_in(std::string_view output) {
  static const Regex noise(R"(^(\[[ \d/%]+\] |-- |ninja: (build|Entering)|g?make(\[\d+\])?: \*))");
  Strings remarks;
  bool is_failed_command = false;
  for (const auto line : split_lines(output)) {
    const bool is_command = std::exchange(is_failed_command, line.starts_with("FAILED: "));
    if (!is_command && !is_failed_command && !line.empty() && !noise.found_in(line)) {
      remarks.emplace_back(line);
    }
  }
  return remarks;
}

}  // namespace

TestResult build_error(std::string_view output, const PathResolver& places) {
  static const Regex compiler_error(R"(^(.+?):(\d+):(?:\d+:)? (?:fatal )?error: )");
  static const Regex script_error(R"(CMake Error at (.+?):(\d+))");
  const std::string plain = printable_block(output);
  Strings lines = remarks_in(plain);
  const auto first = std::ranges::find_if(
      lines, [](const std::string& line) { return compiler_error.found_in(line); });
  const bool is_compilers = first != lines.end();
  if (is_compilers) {
    lines = Strings(first, first + std::min(k_max_lines, lines.end() - first));
  } else if (std::ssize(lines) > k_max_lines) {
    lines.erase(lines.begin(), lines.end() - k_max_lines);
  }
  const std::string message = lines.empty() ? std::string(trim(plain)) : join(lines, "\n");
  TestResult result =
      TestResult::errored(Reason::build, excerpt_of(places.shortened(message), k_max_message));
  if (const auto groups = is_compilers ? compiler_error.find(lines[0]) : script_error.find(plain)) {
    result.location = places.at((*groups)[1], parse_int((*groups)[2]).value_or(0));
  }
  // An error inside a system header is best shown where the project's code led to it.
  if (result.location.file.empty() || result.location.file.starts_with('/')) {
    result.location = places.first_in(is_compilers ? plain : message);
  }
  return result;
}

}  // namespace assay::cmake
