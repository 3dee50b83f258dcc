#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <memory>
#include <unordered_set>
#include <utility>
#include <vector>

namespace assay::sandbox {

/// The memory of one interpreter after another. An interpreter makes mostly small blocks, and need
/// not free them one by one: `clear` drops them all.
class Heap {
 public:
  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap() { clear(); }

  void* allocate(std::size_t size) {
    const std::size_t words = std::max<std::size_t>((size + sizeof(Word) - 1) / sizeof(Word), 1);
    void* const freed = words > k_small_words ? nullptr : m_free[words];
    if (freed == nullptr) {
      return allocate_anew(words);
    }
    m_free[words] = *static_cast<void**>(freed);
    return freed;
  }

  void release(void* block) {
    if (const std::size_t words = size_of(block) / sizeof(Word); words > k_small_words) {
      release_large(block);
    } else if (block != nullptr) {
      *static_cast<void**>(block) = std::exchange(m_free[words], block);
    }
  }

  /// 0 for null.
  static std::size_t size_of(const void* block) {
    return block == nullptr ? 0 : *(static_cast<const Word*>(block) - 1);
  }
  void clear();

 private:
  /// A block is a number of these, after one that holds its size.
  using Word = std::size_t;
  static constexpr std::size_t k_small_words = 64;
  using Chunk = std::array<Word, std::size_t{16} << 10>;

  void* allocate_anew(std::size_t words);
  void release_large(void* block);

  std::vector<std::unique_ptr<Chunk>> m_chunks;
  std::size_t m_chunks_used = 0;
  Word* m_next = nullptr;
  std::size_t m_words_left = 0;
  /// By their number of words. Each starts with the address of the next.
  std::array<void*, k_small_words + 1> m_free{};
  std::unordered_set<Word*> m_large;
};

}  // namespace assay::sandbox
