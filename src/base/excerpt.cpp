#include "base/excerpt.hpp"

#include <algorithm>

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
  if (m_spool_path) {
    std::string path = std::exchange(m_spool_path, nullptr)();
    if (auto file = create_file(path); file && write_all(file->get(), m_head + m_tail)) {
      m_spool = std::move(*file);
      m_spool_file = std::move(path);
    }
  }
  if (m_spool && (m_size >= k_spool_limit || !write_all(m_spool.get(), bytes))) {
    m_spool = Descriptor();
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
