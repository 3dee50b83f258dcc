#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/text/text.hpp"
#include "base/time.hpp"

namespace assay {

/// Writes one JSON object, with its fields in the order given. Building a document for each of
/// 100,000 lines would take longer than finding the tests.
class JsonObject {
 public:
  JsonObject& text(std::string_view name, std::string_view value);
  /// Null if `value` is empty.
  JsonObject& text_or_null(std::string_view name, std::string_view value);
  JsonObject& texts(std::string_view name, const Strings& values);
  JsonObject& number(std::string_view name, std::uint64_t value);
  /// Null if `value` is 0.
  JsonObject& number_or_null(std::string_view name, int value);
  /// Null if there is none, or it is not finite.
  JsonObject& real(std::string_view name, std::optional<double> value);
  JsonObject& milliseconds(std::string_view name, Duration value);
  JsonObject& flag(std::string_view name, bool value);
  /// For a value that is already JSON.
  JsonObject& raw(std::string_view name, std::string_view json);
  JsonObject& object(std::string_view name, const JsonObject& value);

  [[nodiscard]] std::string json() const;
  [[nodiscard]] std::string line() const;

 private:
  friend class JsonArray;

  std::string m_json = "{";
};

class JsonArray {
 public:
  JsonArray& add(const JsonObject& item);
  JsonArray& text(std::string_view item);
  /// For an item that is already JSON.
  JsonArray& raw(std::string_view json);

  [[nodiscard]] bool empty() const { return m_json.size() == 1; }
  [[nodiscard]] std::size_t bytes() const { return m_json.size(); }
  [[nodiscard]] std::string json() const;

 private:
  std::string m_json = "[";
};

}  // namespace assay
