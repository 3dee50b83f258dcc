#pragma once

#include <algorithm>
#include <array>
#include <cstddef>
#include <optional>
#include <string_view>

namespace assay {

/// The names of an enum's values, in order.
template <class Enum, std::size_t Size>
struct EnumNames {
  [[nodiscard]] std::string_view name(Enum value) const {
    return names.at(static_cast<std::size_t>(value));
  }

  [[nodiscard]] std::optional<Enum> value(std::string_view name) const {
    const auto found = std::ranges::find(names, name);
    if (found == names.end()) {
      return std::nullopt;
    }
    return static_cast<Enum>(found - names.begin());
  }

  std::array<std::string_view, Size> names;
};

}  // namespace assay
