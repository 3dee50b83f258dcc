#pragma once

#include <cstdint>
#include <map>
#include <string>
#include <string_view>
#include <variant>

#include "base/text/text.hpp"

namespace assay {

/// A key that `assay.toml` may have.
struct SettingSpec {
  enum class Type : std::uint8_t { text, list, flag };

  std::string_view name;
  Type type;
  /// The option of `run` and `debug` that overrides it, if there is one, and its help.
  std::string_view option;
  std::string_view placeholder;
  std::string_view help;
};

/// One ecosystem's section of `assay.toml`, already checked against its SettingSpecs.
struct Settings {
  /// The value, or an empty one if it is not set.
  template <class Value>
  [[nodiscard]] Value get(std::string_view name) const {
    const auto found = values.find(name);
    return found == values.end() ? Value() : std::get<Value>(found->second);
  }

  void take(const Settings& overrides, bool extends_lists = false) {
    for (const auto& [name, value] : overrides.values) {
      auto* list = std::get_if<Strings>(&values[name]);
      if (list != nullptr && extends_lists) {
        append(*list, std::get<Strings>(value));
      } else {
        values[name] = value;
      }
    }
  }

  std::map<std::string, std::variant<std::string, Strings, bool>, std::less<>> values;
};

}  // namespace assay
