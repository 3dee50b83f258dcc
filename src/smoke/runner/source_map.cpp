#include "smoke/runner/source_map.hpp"

#include <algorithm>
#include <array>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"

namespace assay::smoke {
namespace {

constexpr std::string_view k_base64_digits =
    "ABCDEFGHIJKLMNOPQRSTUVWXYZabcdefghijklmnopqrstuvwxyz0123456789+/";

std::string from_base64(std::string_view text) {
  std::string bytes;
  unsigned bits = 0;
  unsigned count = 0;
  for (const char digit : text.substr(0, text.find_first_not_of(k_base64_digits))) {
    bits = (bits << 6U) | k_base64_digits.find(digit);
    count += 6;
    if (count >= 8) {
      count -= 8;
      bytes.push_back(static_cast<char>(bits >> count));
    }
  }
  return bytes;
}

/// Each digit has five bits of a number, the lowest first, and a sixth if more follow.
std::vector<std::int64_t> numbers_in(std::string_view segment) {
  std::vector<std::int64_t> numbers;
  std::uint32_t value = 0;
  unsigned shift = 0;
  for (const char each : segment) {
    const auto digit = static_cast<std::uint32_t>(k_base64_digits.find(each));
    value |= shift < 32 ? (digit & 31U) << shift : 0;
    shift += 5;
    if ((digit & 32U) == 0) {
      numbers.push_back(std::int64_t{value >> 1U} * ((value & 1U) == 0 ? 1 : -1));
      value = shift = 0;
    }
  }
  return numbers;
}

}  // namespace

SourceMap::SourceMap(const Json& map, const std::string& folder, const std::string& package) {
  static const Regex bundled(R"(^webpack://(?:@[^/]+/)?[^/]*/(.*))");
  const std::string top = join_path(folder, map["sourceRoot"].text());
  for (const Json& each : map["sources"].items()) {
    const std::string text = each.text();
    std::string_view source = text;
    const auto within = bundled.find(source);
    m_sources.push_back(normal_path(consume(source, "file://") ? percent_decoded(source)
                                    : within                   ? join_path(package, within->at(1))
                                                               : join_path(top, source)));
  }
  std::int64_t source = 0;
  std::int64_t line = 0;
  const std::string mappings = map["mappings"].text();
  for (const std::string_view group : split(mappings, ';')) {
    std::vector<Segment>& segments = m_lines.emplace_back();
    std::int64_t column = 0;
    for (const std::string_view segment : split(group, ',')) {
      if (const auto steps = numbers_in(segment); steps.size() >= 3) {
        segments.push_back({column += steps[0], source += steps[1], line += steps[2]});
      } else if (!steps.empty()) {
        segments.push_back({column += steps[0], -1, 0});
      }
    }
  }
}

std::optional<SourceMap> SourceMap::of_script(const std::string& script,
                                              const std::string& package) {
  const std::string text = read_text(script).value_or("");
  std::string_view address = text;
  address.remove_prefix(std::min(text.rfind("//# sourceMappingURL="), text.size()));
  // A bundler can be told to leave the comment out.
  address =
      consume(address, "//# sourceMappingURL=") ? trim(address.substr(0, address.find('\n'))) : "";
  const bool is_inline = address.starts_with("data:");
  std::string file = script + ".map";
  if (!is_inline && !address.empty()) {
    file = join_path(parent_of(script), percent_decoded(address));
  }
  const Result<Json> map =
      Json::parse(is_inline ? from_base64(address.substr(address.find(',') + 1))
                            : std::string(read_text(file).value_or("")));
  if (!map) {
    return std::nullopt;
  }
  SourceMap read(*map, std::string(parent_of(file)), package);
  read.m_script = text;
  return read;
}

int SourceMap::units_for(int line, int characters) const {
  const auto lines = split_lines(m_script);
  const std::string_view text = line < 1 || line > std::ssize(lines) ? "" : lines[line - 1];
  std::size_t size = 0;
  for (int count = 0; count < characters && size < text.size(); ++count) {
    size += decode_utf8(text.substr(size)).size;
  }
  return static_cast<int>(utf16_length(text.substr(0, size)));
}

std::optional<Location> SourceMap::locate(int line, int column) const {
  if (line < 1 || line > std::ssize(m_lines) || m_lines[line - 1].empty()) {
    return std::nullopt;
  }
  const std::vector<Segment>& segments = m_lines[line - 1];
  const auto after = std::ranges::upper_bound(segments, column - 1, {}, &Segment::column);
  const Segment& segment = after == segments.begin() ? *after : *(after - 1);
  if (segment.source < 0 || segment.source >= std::ssize(m_sources)) {
    return std::nullopt;
  }
  return Location{m_sources[segment.source], static_cast<int>(segment.line + 1)};
}

}  // namespace assay::smoke
