#include "base/text/excerpt.hpp"

#include <algorithm>

#include "base/fs/descriptor_limit.hpp"

namespace assay {

void Excerpt::append(std::string_view bytes) {
  if (m_size + bytes.size() > 2 * m_half) {
    spool(bytes);
  }
  m_size += bytes.size();
  const std::size_t room = std::min(m_half - m_head.size(), bytes.size());
  m_head.append(bytes.substr(0, room));
  m_tail.append(bytes.substr(room));
  // Trimming seldom keeps the cost of moving the tail small.
  if (m_tail.size() > 4 * m_half) {
    m_tail.erase(0, m_tail.size() - m_half);
  }
}

void Excerpt::spool(std::string_view bytes) {
  std::string earlier;
  if (const auto path = std::exchange(m_spool_path, nullptr); path && has_spare_descriptors(1)) {
    m_spool_file = path();
    m_spool = create_file(m_spool_file).value_or(Descriptor());
    earlier = m_head + m_tail;
  }
  if (m_spool_file.empty() || m_size >= k_spool_limit) {
    return;
  }
  // A part must not pass for the whole, and a full disk needs the room.
  if (!write_all(m_spool.get(), earlier) ||
      !write_all(m_spool.get(), bytes.substr(0, k_spool_limit - m_size))) {
    m_spool = Descriptor();
    remove_all(std::exchange(m_spool_file, {}));
  }
}

void Excerpt::clear() {
  m_head.clear();
  m_tail.clear();
  m_size = 0;
}

std::string Excerpt::text() const {
  if (m_size <= 2 * m_half) {
    return m_head + m_tail;
  }
  return fmt::format("{}\n[... {} bytes left out ...]\n{}", m_head, m_size - 2 * m_half,
                     std::string_view(m_tail).substr(m_tail.size() - m_half));
}

std::string excerpt_of(std::string_view text, std::size_t limit) {
  Excerpt excerpt(limit);
  excerpt.append(text);
  return excerpt.text();
}

}  // namespace assay
