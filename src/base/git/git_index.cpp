#include "base/git/git_index.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"

namespace assay {
namespace {

constexpr std::size_t k_index_header_size = 12;
constexpr std::size_t k_entry_status_size = 40;

std::uint32_t big_endian(std::string_view bytes) {
  std::uint32_t number = 0;
  for (const char byte : bytes) {
    number = number << 8 | static_cast<unsigned char>(byte);
  }
  return number;
}

}  // namespace

bool GitIndexSearch::feed(std::string_view bytes) {
  std::string_view rest = m_unread.append(bytes);
  if (m_version == 0) {
    if (rest.size() < k_index_header_size) {
      return true;
    }
    m_version = big_endian(rest.substr(4, 4));
    m_entries_left = rest.starts_with("DIRC") ? big_endian(rest.substr(8, 4)) : 0;
    rest.remove_prefix(k_index_header_size);
  }
  // `0` comes right after `/`.
  const std::string past_wanted = m_wanted + "0";
  for (; m_entries_left > 0; --m_entries_left) {
    const std::size_t size = read_entry(rest);
    if (size == 0) {
      m_unread.erase(0, m_unread.size() - rest.size());
      return true;
    }
    rest.remove_prefix(size);
    m_has_found = is_within(m_name, m_wanted);
    if (m_has_found || m_name >= past_wanted) {
      break;
    }
  }
  m_entries_left = 0;
  return false;
}

std::size_t GitIndexSearch::read_entry(std::string_view bytes) {
  const std::size_t flags = k_entry_status_size + m_hash_size;
  if (bytes.size() <= flags) {
    return 0;
  }
  const bool has_more_flags = (bytes[flags] & 0x40) != 0;
  std::size_t start = flags + (has_more_flags ? 4 : 2);
  // Version 4 starts a name with how much to take off the end of the last.
  const bool is_compressed = m_version == 4;
  std::size_t dropped = is_compressed ? 0 : m_name.size();
  for (bool goes_on = is_compressed; goes_on && start < bytes.size(); ++start) {
    goes_on = (bytes[start] & 0x80) != 0;
    dropped = (dropped << 7) + (bytes[start] & 0x7f) + (goes_on ? 1 : 0);
  }
  const std::size_t end = bytes.find('\0', start);
  const std::size_t size = is_compressed ? end + 1 : (end + 8) / 8 * 8;
  if (end == std::string_view::npos || size > bytes.size()) {
    return 0;
  }
  m_name.resize(m_name.size() - std::min(dropped, m_name.size()));
  m_name.append(bytes.substr(start, end - start));
  return size;
}

}  // namespace assay
