#include "importers/formats.hpp"

#include "base/text/excerpt.hpp"

namespace assay::readers {

std::optional<std::uint64_t> hit_count(std::string_view text) {
  constexpr double k_most = 1e15;
  const std::optional<double> count = parse_real(trim(text));
  // gcov's counters go below zero when threads race.
  return count ? std::optional(static_cast<std::uint64_t>(std::clamp(*count, 0.0, k_most)))
               : std::nullopt;
}

Result<> for_each_line(Lines lines, const std::function<Result<>(std::string_view)>& take) {
  for (std::size_t number = 1; number <= lines.size(); ++number) {
    const std::string_view line = trim(without_bom(lines[number - 1]));
    if (const Result<> taken = line.empty() ? Result<>() : take(line); !taken) {
      return damage(number, "{}", taken.error().message);
    }
  }
  return {};
}

Duration duration_of(double seconds) {
  constexpr double k_longest = 1e7;
  return seconds > 0 && seconds < k_longest ? from_seconds(seconds) : Duration();
}

std::string message_of(std::string_view headline, std::string_view details) {
  const auto without_returns = [](std::string_view text) {
    return excerpt_of(replace_all(trim(text), "\r\n", "\n"), k_max_message);
  };
  const std::string first = without_returns(headline);
  const std::string rest = without_returns(details);
  return contains(rest, first)
             ? rest
             : excerpt_of(first + (rest.empty() ? "" : "\n") + rest, k_max_message);
}

Result<Json> json_of_line(std::string_view line) {
  return Json::parse(line).map_error(
      [](const Error& why) { return Error{replace_all(why.message, " at line 1, ", " at ")}; });
}

Result<> Xml::parse() {
  const auto parsed = m_document.load_buffer(m_bytes.data(), m_bytes.size());
  m_unit = parsed.encoding == pugi::encoding_utf16_le || parsed.encoding == pugi::encoding_utf16_be
               ? 2
               : 1;
  if (!parsed) {
    return damage(line_at(parsed.offset), "{}", lowercase(parsed.description()));
  }
  for (auto next = top().next_sibling(); !next.empty(); next = next.next_sibling()) {
    if (next.type() == pugi::node_element) {
      return damage(line_of(next), "a second document starts here");
    }
  }
  return {};
}

std::size_t Xml::line_at(std::ptrdiff_t offset) const {
  const auto end = static_cast<std::size_t>(std::max<std::ptrdiff_t>(offset, 0));
  return 1 + std::ranges::count(m_bytes.substr(0, end * m_unit), '\n');
}

std::string Xml::text_of(const pugi::xml_node& element) {
  std::string text;
  for (const pugi::xml_node part : element.children()) {
    text += part.value();
  }
  return text;
}

Duration Xml::time_of(const pugi::xml_attribute& seconds) {
  // Surefire groups thousands, and other tools follow a locale that has a decimal comma.
  const std::string_view text = trim(seconds.value());
  return duration_of(
      parse_real(replace_all(text, ",", contains(text, ".") ? "" : ".")).value_or(0));
}

}  // namespace assay::readers
