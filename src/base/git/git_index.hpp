#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>

namespace assay {

/// Looks in git's index, as gitformat-index(5) has it, for a path or one below it. Entries are
/// sorted, so it seldom needs the whole file.
class GitIndexSearch {
 public:
  GitIndexSearch(std::string path, std::size_t hash_size)
      : m_wanted(std::move(path)), m_hash_size(hash_size) {}

  /// False once the answer is known.
  bool feed(std::string_view bytes);
  [[nodiscard]] bool has_found() const { return m_has_found; }

 private:
  /// Gives the entry's size, or 0 if `bytes` hold only a part of it.
  std::size_t read_entry(std::string_view bytes);

  std::string m_wanted;
  std::size_t m_hash_size;
  std::string m_unread;
  std::uint32_t m_version = 0;
  std::uint32_t m_entries_left = 0;
  std::string m_name;
  bool m_has_found = false;
};

}  // namespace assay
