#include "ecosystems/javascript/project/build_failure.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"

namespace assay::javascript {

Location first_error_in(std::string_view output, const std::string& folder) {
  // tsc writes `file(line,column)` or `file:line:column`, as bundlers do.
  static const Regex place(R"(^\s*(.+?\.[cm]?[jt]sx?)[(:](\d+)[,:]\d+)");
  for (const auto line : split_lines(output)) {
    if (const auto match = place.find(line)) {
      if (std::string file = normal_path(join_path(folder, match->at(1))); is_file(file)) {
        return {std::move(file), parse_int(match->at(2)).value_or(0)};
      }
    }
  }
  return {};
}

TestResult build_failure(std::string_view how, std::string_view output, const std::string& folder,
                         const std::string& root) {
  const std::string text = printable_block(output);
  TestResult failure = TestResult::errored(
      Reason::build, excerpt_of(fmt::format("{}\n{}", how, trim(text)), k_max_message));
  failure.location = first_error_in(text, folder);
  failure.location.file = shorten_path(failure.location.file, root);
  return failure;
}

}  // namespace assay::javascript
