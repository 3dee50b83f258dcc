#include "smoke/sandbox/heap.hpp"

namespace assay::sandbox {

void* Heap::allocate_anew(std::size_t words) {
  Word* start = nullptr;
  if (words > k_small_words) {
    start = *m_large.insert(new Word[words + 1]).first;
  } else {
    if (m_words_left <= words) {
      if (m_chunks_used == m_chunks.size()) {
        m_chunks.push_back(std::make_unique_for_overwrite<Chunk>());
      }
      m_next = m_chunks[m_chunks_used++]->data();
      m_words_left = std::tuple_size_v<Chunk>;
    }
    start = m_next;
    m_next += words + 1;
    m_words_left -= words + 1;
  }
  *start = words * sizeof(Word);
  return start + 1;
}

void Heap::release_large(void* block) {
  delete[] m_large.extract(static_cast<Word*>(block) - 1).value();
}

void Heap::clear() {
  for (const Word* block : m_large) {
    delete[] block;
  }
  m_large.clear();
  m_free = {};
  m_chunks_used = m_words_left = 0;
}

}  // namespace assay::sandbox
