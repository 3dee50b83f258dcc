#pragma once

#include <cstddef>
#include <cstdint>
#include <functional>
#include <string>
#include <string_view>

#include "base/fs/files.hpp"

namespace assay {

/// Output of any size in bounded memory: its beginning and its end.
class Excerpt {
 public:
  static constexpr std::size_t k_default_limit = std::size_t{1} << 20;
  static constexpr std::uint64_t k_spool_limit = std::uint64_t{2} << 30;

  /// Once the output passes `limit`, all of it also goes to the file that `spool_path` names.
  explicit Excerpt(std::size_t limit = k_default_limit,
                   std::function<std::string()> spool_path = nullptr)
      : m_half(limit / 2), m_spool_path(std::move(spool_path)) {}

  void append(std::string_view bytes);
  void clear();
  /// The output, with a line that says how much is left out of its middle.
  [[nodiscard]] std::string text() const;
  /// Empty unless the output was spooled.
  [[nodiscard]] const std::string& spool_file() const { return m_spool_file; }

 private:
  void spool(std::string_view bytes);

  std::size_t m_half;
  std::function<std::string()> m_spool_path;
  std::string m_head;
  std::string m_tail;
  std::uint64_t m_size = 0;
  std::string m_spool_file;
  Descriptor m_spool;
};

/// `text` cut down to about `limit` bytes, as an Excerpt would.
std::string excerpt_of(std::string_view text, std::size_t limit);

}  // namespace assay
