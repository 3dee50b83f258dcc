// Reads JSON. The parser is slow to compile, so it stays behind this view.
#pragma once

#include <memory>
#include <nlohmann/json_fwd.hpp>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"
#include "base/text/text.hpp"

namespace assay {

/// A value in a parsed document. What is missing or of another type reads as empty, 0 or false.
class Json {
 public:
  static constexpr int k_max_depth = 1000;

  Json() = default;
  /// Bytes that are not UTF-8 read as U+FFFD, because tools copy them into their reports.
  static Result<Json> parse(std::string_view text);

  Json operator[](std::string_view name) const;
  [[nodiscard]] bool exists() const { return m_value != nullptr; }
  [[nodiscard]] std::vector<Json> items() const;
  [[nodiscard]] std::vector<std::pair<std::string, Json>> members() const;
  [[nodiscard]] std::string text() const;
  /// The strings of an array, or a lone string.
  [[nodiscard]] Strings texts() const;
  [[nodiscard]] double number() const;
  [[nodiscard]] int integer() const;
  [[nodiscard]] bool is_true() const;
  [[nodiscard]] bool is_false() const;
  [[nodiscard]] bool is_null() const;
  [[nodiscard]] bool is_object() const;
  [[nodiscard]] bool is_array() const;
  [[nodiscard]] bool is_text() const;
  [[nodiscard]] bool is_number() const;
  /// As JSON on one line.
  [[nodiscard]] std::string dump() const;

 private:
  explicit Json(std::shared_ptr<const nlohmann::json> value) : m_value(std::move(value)) {}

  std::shared_ptr<const nlohmann::json> m_value;
};

}  // namespace assay
