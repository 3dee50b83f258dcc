#include "ecosystems/cmake/cases/xml_stream.hpp"

#include <algorithm>

namespace assay::cmake {
namespace {

constexpr std::size_t k_max_element = std::size_t{4} << 20;
constexpr std::size_t k_max_name = 32;
constexpr std::string_view k_white_space = " \n";
constexpr std::size_t k_absent = std::string_view::npos;

bool load(pugi::xml_document& document, std::string_view xml) {
  return document.load_buffer(xml.data(), xml.size(), pugi::parse_escapes, pugi::encoding_utf8);
}

/// Where the tag at the front ends, or a `<` shows that it is none. A value can hold a `>`.
std::size_t end_of_tag(std::string_view text) {
  bool is_quoted = false;
  for (std::size_t at = 1; at < text.size(); ++at) {
    is_quoted = is_quoted != (text[at] == '"');
    if (text[at] == '<' || (text[at] == '>' && !is_quoted)) {
      return at;
    }
  }
  return k_absent;
}

}  // namespace

void XmlStream::feed(std::string_view bytes) {
  m_unread += bytes;
  std::string_view rest = m_unread;
  while (!rest.empty()) {
    std::optional<std::size_t> taken = 0;
    if (rest.starts_with('<')) {
      taken = take_element(rest);
    }
    if (!taken && rest.size() < k_max_element) {
      break;
    }
    if (taken.value_or(0) == 0) {
      taken = std::min(rest.find('<', 1), rest.size());
      output(rest.substr(0, *taken));
    }
    rest.remove_prefix(taken.value_or(0));
  }
  m_unread.erase(0, m_unread.size() - rest.size());
}

void XmlStream::finish() {
  // What seemed to start an element never ended, and the rest may hold true ones.
  while (!m_unread.empty()) {
    const std::string rest = std::exchange(m_unread, {});
    output("<");
    feed(std::string_view(rest).substr(1));
  }
  end_output();
}

std::optional<std::size_t> XmlStream::take_element(std::string_view text) {
  const bool closes = text.starts_with("</");
  const std::size_t name_at = closes || text.starts_with("<?") ? 2 : 1;
  const std::string_view name = leading_word(text.substr(name_at, k_max_name));
  if (name_at + name.size() == text.size()) {
    return std::nullopt;
  }
  const bool is_declaration = text.starts_with("<?xml ");
  const bool is_container = std::ranges::count(m_reader.containers, name) > 0;
  if (!is_declaration && !is_container &&
      (closes || std::ranges::count(m_reader.records, name) == 0)) {
    return 0;
  }
  const std::size_t end = end_of_tag(text);
  if (end == k_absent) {
    return std::nullopt;
  }
  if (text[end] == '<') {
    return 0;
  }
  const std::string_view tag = text.substr(0, end + 1);
  const bool is_empty = tag.ends_with("/>");
  if (closes || is_declaration) {
    end_output();
  } else if (is_container || is_empty) {
    if (!take_parsed(is_empty ? std::string(tag) : fmt::format("{}/>", tag.substr(0, end)))) {
      return 0;
    }
  } else {
    const std::string closer = fmt::format("</{}>", name);
    // A look-alike must not swallow the end of its test.
    const std::size_t limit = text.find("</TestCase>");
    const std::size_t close = text.substr(0, limit).find(closer);
    if (close == k_absent) {
      return limit == k_absent ? std::nullopt : std::optional<std::size_t>(0);
    }
    return take_parsed(text.substr(0, close + closer.size())) ? close + closer.size() : 0;
  }
  if (is_container && (closes || is_empty)) {
    m_reader.on_close(name);
  }
  return tag.size();
}

bool XmlStream::take_parsed(std::string_view xml) {
  pugi::xml_document document;
  if (!load(document, xml)) {
    return false;
  }
  end_output();
  m_reader.on_element(document.first_child());
  return true;
}

void XmlStream::output(std::string_view bytes) {
  const std::size_t size = bytes.find_last_not_of(k_white_space) + 1;
  if (size > 0) {
    m_blank += bytes.substr(0, size);
    // The report ends its own line first.
    const bool follows_tag = !std::exchange(m_is_in_output, true) && m_blank.starts_with('\n');
    m_reader.on_output(std::string_view(m_blank).substr(follows_tag ? 1 : 0));
    m_blank.clear();
  }
  m_blank += bytes.substr(size, k_max_element - std::min(k_max_element, m_blank.size()));
}

void XmlStream::end_output() {
  const std::size_t size = m_blank.rfind('\n') + 1;
  if (std::exchange(m_is_in_output, false) && size > 0) {
    m_reader.on_output(std::string_view(m_blank).substr(0, size));
  }
  m_blank.clear();
}

pugi::xml_document element_in(std::string_view output, std::string_view name) {
  pugi::xml_document document;
  const std::size_t start = output.find(fmt::format("<{}", name));
  if (start == k_absent) {
    return document;
  }
  output.remove_prefix(start);
  const std::string closer = fmt::format("</{}>", name);
  const std::size_t close = output.rfind(closer);
  const std::size_t size = close == k_absent ? output.find('>') + 1 : close + closer.size();
  if (!load(document, output.substr(0, size))) {
    document.reset();
  }
  return document;
}

}  // namespace assay::cmake
