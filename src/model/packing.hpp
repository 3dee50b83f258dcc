// A compact encoding for caches, which must load fast and may be discarded at any time.
#pragma once

#include <cstdint>
#include <string>
#include <string_view>

#include "base/text/text.hpp"

namespace assay {

class Packer {
 public:
  Packer& number(std::uint64_t value) {
    for (; value >= 0x80; value >>= 7) {
      m_bytes += static_cast<char>(value | 0x80);
    }
    m_bytes += static_cast<char>(value);
    return *this;
  }

  Packer& text(std::string_view value) {
    number(value.size());
    m_bytes += value;
    return *this;
  }

  Packer& texts(const Strings& values) {
    number(values.size());
    for (const std::string& value : values) {
      text(value);
    }
    return *this;
  }

  [[nodiscard]] const std::string& bytes() const { return m_bytes; }

 private:
  std::string m_bytes;
};

/// Past the end of damaged bytes, it reads zeros and is no longer `ok`.
class Unpacker {
 public:
  explicit Unpacker(std::string_view bytes) : m_bytes(bytes) {}

  template <class Number = std::uint64_t>
  Number number() {
    std::uint64_t value = 0;
    for (int shift = 0; shift < 64 && !m_bytes.empty(); shift += 7) {
      const auto byte = static_cast<unsigned char>(m_bytes[0]);
      m_bytes.remove_prefix(1);
      value |= std::uint64_t{byte & 0x7FU} << shift;
      if (byte < 0x80) {
        return static_cast<Number>(value);
      }
    }
    m_ok = false;
    return Number{};
  }

  std::string text() {
    const auto size = number();
    m_ok = m_ok && size <= m_bytes.size();
    std::string value(m_bytes.substr(0, size));
    m_bytes.remove_prefix(value.size());
    return value;
  }

  Strings texts() {
    Strings values;
    for (auto left = number(); left > 0 && m_ok; --left) {
      values.push_back(text());
    }
    return values;
  }

  [[nodiscard]] bool ok() const { return m_ok; }
  [[nodiscard]] bool at_end() const { return !m_ok || m_bytes.empty(); }

 private:
  std::string_view m_bytes;
  bool m_ok = true;
};

}  // namespace assay
