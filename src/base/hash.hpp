#pragma once

#include <cstdint>
#include <string>
#include <string_view>

namespace assay {

/// A 64-bit XXH3 hash. It is never `k_no_hash`.
using Hash = std::uint64_t;
constexpr Hash k_no_hash = 0;

/// Hashes a sequence of values. Their order and their boundaries count.
class Hasher {
 public:
  Hasher& add(std::string_view bytes);
  Hasher& add(std::uint64_t number);
  [[nodiscard]] Hash value() const { return m_state == k_no_hash ? 1 : m_state; }

 private:
  std::uint64_t m_state = 1;
};

std::string to_hex(Hash hash);
/// `k_no_hash` for any other text than `to_hex` gives.
Hash hash_in(std::string_view hex);

}  // namespace assay
