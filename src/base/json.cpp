#include "base/json.hpp"

#include <nlohmann/json.hpp>

#include "base/unicode.hpp"

namespace assay {

Result<Json> Json::parse(std::string_view text) {
  try {
    return Json(std::make_shared<const nlohmann::json>(nlohmann::json::parse(valid_utf8(text))));
  } catch (const nlohmann::json::exception& error) {
    return fail("{}", error.what());
  }
}

Json Json::operator[](std::string_view name) const {
  if (m_value) {
    if (const auto found = m_value->find(name); found != m_value->end()) {
      return Json({m_value, &*found});
    }
  }
  return Json(nullptr);
}

std::vector<Json> Json::items() const {
  std::vector<Json> items;
  if (m_value && m_value->is_array()) {
    for (const auto& item : *m_value) {
      items.push_back(Json({m_value, &item}));
    }
  }
  return items;
}

std::vector<std::pair<std::string, Json>> Json::members() const {
  std::vector<std::pair<std::string, Json>> members;
  if (is_object()) {
    for (const auto& member : m_value->items()) {
      members.emplace_back(member.key(), Json({m_value, &member.value()}));
    }
  }
  return members;
}

std::string Json::text() const {
  return m_value && m_value->is_string() ? m_value->get<std::string>() : "";
}

Strings Json::texts() const {
  if (m_value && m_value->is_string()) {
    return {text()};
  }
  Strings texts;
  for (const Json& item : items()) {
    texts.push_back(item.text());
  }
  return texts;
}

double Json::number() const {
  return m_value && m_value->is_number() ? m_value->get<double>() : 0;
}

bool Json::is_true() const {
  return m_value && m_value->is_boolean() && m_value->get<bool>();
}

bool Json::is_false() const {
  return m_value && m_value->is_boolean() && !m_value->get<bool>();
}

bool Json::is_null() const {
  return !m_value || m_value->is_null();
}

bool Json::is_object() const {
  return m_value && m_value->is_object();
}

std::string Json::dump() const {
  return m_value ? m_value->dump() : "null";
}

}  // namespace assay
