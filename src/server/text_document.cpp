#include "server/text_document.hpp"

#include "base/fs/paths.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace assay::server {
namespace {

std::size_t end_of_line(std::string_view text, std::size_t from) {
  const auto is_break = [](char c) { return c == '\n' || c == '\r'; };
  return std::find_if(text.begin() + from, text.end(), is_break) - text.begin();
}

JsonObject position_after(std::string_view text) {
  return JsonObject()
      .number("line", std::ranges::count(text, '\n'))
      .number("character", utf16_length(text.substr(text.rfind('\n') + 1)));
}

}  // namespace

std::optional<std::string> path_of_uri(std::string_view uri) {
  if (!consume(uri, "file://localhost") && !consume(uri, "file://") && !consume(uri, "file:")) {
    return std::nullopt;
  }
  const std::string path = percent_decoded(uri);
  return is_absolute(path) && path.find('\0') == std::string::npos
             ? std::optional(normal_path(path))
             : std::nullopt;
}

std::string uri_of_path(std::string_view path) {
  return "file://" + percent_encoded(path);
}

std::size_t offset_of(std::string_view text, int line, int character) {
  std::size_t at = 0;
  for (; line > 0 && at < text.size(); --line) {
    at = end_of_line(text, at);
    at += text.substr(at).starts_with("\r\n") ? 2 : text.substr(at, 1).size();
  }
  const std::size_t end = end_of_line(text, at);
  for (std::size_t units = 0; at < end;) {
    const CodePoint c = decode_utf8(text.substr(at));
    units += utf16_length(text.substr(at, c.size));
    if (std::cmp_greater(units, character)) {
      break;
    }
    at += c.size;
  }
  return at;
}

void apply_change(std::string& text, const Json& change) {
  const Json range = change["range"];
  if (!change["text"].is_text()) {
    return;
  }
  if (range.is_null()) {
    text = change["text"].text();
    return;
  }
  const auto offset = [&](const Json& position) {
    return offset_of(text, position["line"].integer(), position["character"].integer());
  };
  const auto [from, to] = std::minmax({offset(range["start"]), offset(range["end"])});
  text.replace(from, to - from, change["text"].text());
}

JsonObject range_on(int line, std::size_t from, std::size_t to) {
  const auto position = [&](std::size_t character) {
    return fmt::format(R"({{"line":{},"character":{}}})", std::max(line - 1, 0), character);
  };
  return JsonObject().raw("start", position(from)).raw("end", position(to));
}

JsonObject range_of(std::string_view text, std::size_t offset, std::size_t size) {
  return JsonObject()
      .object("start", position_after(text.substr(0, offset)))
      .object("end", position_after(text.substr(0, offset + size)));
}

JsonObject range_of_line(std::string_view text, int line) {
  const std::size_t start = offset_of(text, line - 1, 0);
  const std::string_view rest = text.substr(start, end_of_line(text, start) - start);
  const std::size_t indentation = std::min(rest.find_first_not_of(" \t"), rest.size());
  return range_on(line, indentation, utf16_length(rest));
}

}  // namespace assay::server
