#pragma once

#include <array>
#include <cstddef>
#include <memory>
#include <unordered_set>
#include <vector>

namespace assay::realm {

/// The memory of one interpreter after another. An interpreter makes mostly small blocks, and need
/// not free them one by one: `clear` drops them all.
class Heap {
 public:
  Heap() = default;
  Heap(const Heap&) = delete;
  Heap& operator=(const Heap&) = delete;
  ~Heap() { clear(); }

  void* allocate(std::size_t size);
  void release(void* block);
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

  std::vector<std::unique_ptr<Chunk>> m_chunks;
  std::size_t m_chunks_used = 0;
  Word* m_next = nullptr;
  std::size_t m_words_left = 0;
  /// By their number of words. Each starts with the address of the next.
  std::array<void*, k_small_words + 1> m_free{};
  std::unordered_set<Word*> m_large;
};

}  // namespace assay::realm
