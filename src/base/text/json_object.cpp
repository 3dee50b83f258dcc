#include "base/text/json_object.hpp"

#include <cmath>

#include "base/text/unicode.hpp"

namespace assay {
namespace {

void append_string(std::string& json, std::string_view value) {
  json += '"';
  while (!value.empty()) {
    const auto is_plain = [](char c) { return c >= ' ' && c <= '~' && c != '"' && c != '\\'; };
    if (const auto plain = std::ranges::find_if_not(value, is_plain) - value.begin(); plain > 0) {
      json += value.substr(0, plain);
      value.remove_prefix(plain);
      continue;
    }
    const char first = value[0];
    const CodePoint c = decode_utf8(value);
    if (first == '"' || first == '\\') {
      json += {'\\', first};
    } else if (first == '\n' || first == '\t') {
      json += first == '\n' ? "\\n" : "\\t";
    } else if (is_printable(c) && c.value != 0x2028 && c.value != 0x2029) {
      json += value.substr(0, c.size);
    } else {
      // This covers the two separators above, at which some readers would split the line.
      json += fmt::format("\\u{:04x}", static_cast<std::uint32_t>(c.value));
    }
    value.remove_prefix(c.size);
  }
  json += '"';
}

/// `+` would copy the text twice.
std::string closed(std::string_view json, std::string_view end) {
  std::string whole;
  whole.reserve(json.size() + end.size());
  whole.append(json).append(end);
  return whole;
}

}  // namespace

JsonObject& JsonObject::raw(std::string_view name, std::string_view json) {
  // Most objects then never grow, and a large value is not moved for a short one after it.
  constexpr std::size_t k_room = 100;
  if (const std::size_t needed = m_json.size() + name.size() + json.size() + 4;
      needed > m_json.capacity()) {
    m_json.reserve(needed + k_room);
  }
  if (m_json.size() > 1) {
    m_json += ',';
  }
  append_string(m_json, name);
  (m_json += ':') += json;
  return *this;
}

JsonObject& JsonObject::object(std::string_view name, const JsonObject& value) {
  raw(name, value.m_json).m_json += '}';
  return *this;
}

std::string JsonObject::json() const {
  return closed(m_json, "}");
}

std::string JsonObject::line() const {
  return closed(m_json, "}\n");
}

JsonArray& JsonArray::add(const JsonObject& item) {
  raw(item.m_json).m_json += '}';
  return *this;
}

std::string JsonArray::json() const {
  return closed(m_json, "]");
}

JsonArray& JsonArray::text(std::string_view item) {
  append_string(raw("").m_json, item);
  return *this;
}

JsonArray& JsonArray::raw(std::string_view json) {
  m_json.append(empty() ? "" : ",").append(json);
  return *this;
}

JsonObject& JsonObject::text(std::string_view name, std::string_view value) {
  append_string(raw(name, "").m_json, value);
  return *this;
}

JsonObject& JsonObject::text_or_null(std::string_view name, std::string_view value) {
  return value.empty() ? raw(name, "null") : text(name, value);
}

JsonObject& JsonObject::texts(std::string_view name, const Strings& values) {
  raw(name, "[");
  for (const std::string& value : values) {
    m_json += &value == values.data() ? "" : ",";
    append_string(m_json, value);
  }
  m_json += ']';
  return *this;
}

JsonObject& JsonObject::number(std::string_view name, std::uint64_t value) {
  return raw(name, std::to_string(value));
}

JsonObject& JsonObject::number_or_null(std::string_view name, int value) {
  return value == 0 ? raw(name, "null") : number(name, value);
}

JsonObject& JsonObject::real(std::string_view name, std::optional<double> value) {
  return raw(name, value && std::isfinite(*value) ? fmt::format("{}", *value) : "null");
}

JsonObject& JsonObject::milliseconds(std::string_view name, Duration value) {
  const auto micros = std::chrono::round<std::chrono::microseconds>(value).count();
  return raw(name, fmt::format("{}.{:03}", micros / 1000, micros % 1000));
}

JsonObject& JsonObject::flag(std::string_view name, bool value) {
  return raw(name, value ? "true" : "false");
}

}  // namespace assay
