#include "base/hash.hpp"

#include <fmt/core.h>
#include <xxhash.h>
#include <charconv>

namespace assay {

Hasher& Hasher::add(std::string_view bytes) {
  m_state = XXH3_64bits_withSeed(bytes.data(), bytes.size(), m_state);
  return *this;
}

Hasher& Hasher::add(std::uint64_t number) {
  m_state = XXH3_64bits_withSeed(&number, sizeof number, m_state);
  return *this;
}

Hash hash_in(std::string_view hex) {
  constexpr int k_base = 16;
  Hash hash = k_no_hash;
  return std::from_chars(hex.begin(), hex.end(), hash, k_base).ptr == hex.end() ? hash : k_no_hash;
}

std::string to_hex(Hash hash) {
  return fmt::format("{:016x}", hash);
}

}  // namespace assay
