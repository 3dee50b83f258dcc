#include "smoke/runner/log_format.hpp"

#include "base/text/regex.hpp"
#include "base/text/text.hpp"

namespace assay::smoke {

std::string log_lines(std::string_view extension_id, std::string_view text) {
  std::string lines;
  for (const std::string_view line : split(text, '\n')) {
    lines += fmt::format("[{}] {}\n", extension_id, line);
  }
  return lines;
}

bool is_log(std::string_view start) {
  // The last line may be cut short.
  static const Regex lines(R"(^(\[[^\]\n]*\] [^\n]*\n)*\[[^\]\n]*\] [^\n]*(\n(\[[^\n]*)?)?$)");
  return lines.found_in(without_bom(start));
}

}  // namespace assay::smoke
