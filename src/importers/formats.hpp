// One reader for each format, and what they share.
#pragma once

#include <functional>
#include <pugixml.hpp>
#include <span>

#include "importers/imported_run.hpp"

namespace assay::readers {

template <class... Args>
[[nodiscard]] tl::unexpected<Error> damage(std::size_t line, fmt::format_string<Args...> format,
                                           Args&&... args) {
  return fail("line {}: {}", line, fmt::format(format, std::forward<Args>(args)...));
}

/// Nothing for what is no count. Some tools write them as "1e+06".
std::optional<std::uint64_t> hit_count(std::string_view text);
/// Zero for what is negative, or longer than any test takes.
Duration duration_of(double seconds);
/// Joins the parts of a failure's account, and leaves out one that the next repeats.
std::string message_of(std::string_view headline, std::string_view details);

/// The error names only the column.
Result<Json> json_of_line(std::string_view line);

class Xml {
 public:
  explicit Xml(std::string_view bytes) : m_bytes(bytes) {}

  Result<> parse();
  [[nodiscard]] pugi::xml_node top() const { return m_document.document_element(); }
  [[nodiscard]] std::size_t line_of(const pugi::xml_node& element) const {
    return line_at(element.offset_debug());
  }
  /// All of it, however it is cut into CDATA sections.
  static std::string text_of(const pugi::xml_node& element);
  /// From an attribute in seconds.
  static Duration time_of(const pugi::xml_attribute& seconds);

 private:
  [[nodiscard]] std::size_t line_at(std::ptrdiff_t offset) const;

  std::string_view m_bytes;
  pugi::xml_document m_document;
  /// Offsets count the text as UTF-8.
  std::size_t m_unit = 1;
};

using Lines = std::span<const std::string_view>;

/// Gives `take` each line that is not blank, trimmed. An error of its gets the line's number.
Result<> for_each_line(Lines lines, const std::function<Result<>(std::string_view)>& take);

Result<ImportedRun> read_junit(const Xml& xml);
Result<ImportedRun> read_trx(const Xml& xml);
Result<ImportedRun> read_nunit(const Xml& xml);
Result<ImportedRun> read_xunit(const Xml& xml);
Result<ImportedRun> read_opencover(const Xml& xml);
Result<ImportedRun> read_go_profile(std::string_view text);
Result<ImportedRun> read_jest(std::string_view text);
bool is_jest_report(std::string_view text);
Result<ImportedRun> read_cobertura(const Xml& xml);
Result<ImportedRun> read_lcov(Lines lines);
Result<ImportedRun> read_json_lines(Lines lines);
Result<ImportedRun> read_go_events(Lines lines);
/// Whether it is one of those that `go test -json` may print between its events.
bool is_go_remark(std::string_view line);

}  // namespace assay::readers
