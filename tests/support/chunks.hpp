#pragma once

#include <random>
#include <string_view>

namespace assay::test {

/// Hands `text` to `feed` in pieces of seeded random sizes; with seed 0, all at once.
template <class Feed>
void feed_in_chunks(std::string_view text, unsigned seed, Feed feed) {
  std::mt19937 random(seed);
  while (!text.empty()) {
    const std::string_view piece = text.substr(0, seed == 0 ? text.size() : 1 + (random() % seed));
    feed(piece);
    text.remove_prefix(piece.size());
  }
}

}  // namespace assay::test
