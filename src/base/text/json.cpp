#include "base/text/json.hpp"

#include <nlohmann/json.hpp>

#include "base/text/unicode.hpp"

namespace assay {

namespace {

constexpr std::size_t k_escape_size = 6;
constexpr std::size_t k_max_complaint = 600;

/// Writing a value out again recurses.
bool is_too_deep(std::string_view text) {
  int depth = 0;
  bool in_string = false;
  for (std::size_t at = 0; at < text.size() && depth <= Json::k_max_depth; ++at) {
    const char c = text[at];
    if (in_string) {
      at += c == '\\' ? 1 : 0;
    } else if (c == '[' || c == '{') {
      ++depth;
    } else if (c == ']' || c == '}') {
      --depth;
    }
    in_string = in_string != (c == '"');
  }
  return depth > Json::k_max_depth;
}

/// JavaScript and .NET strings can hold half of a surrogate pair, which the library refuses.
std::string without_lone_surrogates(std::string text) {
  const auto half_at = [&](std::size_t at, std::string_view digits) {
    return at + k_escape_size <= text.size() && text.compare(at, 2, "\\u") == 0 &&
           (text[at + 2] == 'd' || text[at + 2] == 'D') && contains(digits, {&text[at + 3], 1});
  };
  for (auto at = text.find('\\'); at != std::string::npos; at = text.find('\\', at + 2)) {
    if (half_at(at, "89abAB") && half_at(at + k_escape_size, "cdefCDEF")) {
      at += k_escape_size;
    } else if (half_at(at, "89abcdefABCDEF")) {
      text.replace(at, k_escape_size, "\\ufffd");
    }
  }
  return text;
}

}  // namespace

Result<Json> Json::parse(std::string_view text) {
  if (is_too_deep(text)) {
    return fail("it is nested more than {} levels deep", k_max_depth);
  }
  try {
    return Json(std::make_shared<const nlohmann::json>(
        nlohmann::json::parse(without_lone_surrogates(valid_utf8(text)))));
  } catch (const nlohmann::json::exception& error) {
    // It starts with the library's own code for the error, in brackets.
    const std::string_view what = error.what();
    // It ends with the last token, which can be of any length.
    return fail("{}", fit_columns(printable(trim(what.substr(what.find(']') + 1, k_max_complaint))),
                                  k_max_complaint / 2));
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

bool Json::is_text() const {
  return m_value && m_value->is_string();
}

bool Json::is_number() const {
  return m_value && m_value->is_number();
}

bool Json::is_array() const {
  return m_value && m_value->is_array();
}

int Json::integer() const {
  using Limits = std::numeric_limits<int>;
  return static_cast<int>(std::clamp<double>(number(), Limits::min(), Limits::max()));
}

std::string Json::dump() const {
  return m_value ? m_value->dump() : "null";
}

}  // namespace assay
