#include "report/tree/words.hpp"

#include "base/text/text.hpp"

namespace assay {
namespace {

bool is_upper(char c) {
  return c >= 'A' && c <= 'Z';
}

bool is_lower(char c) {
  return c >= 'a' && c <= 'z';
}

/// A capital starts a word after a small letter or a digit, and at the end of an acronym.
bool starts_word(std::string_view part, std::size_t at) {
  const std::string_view rest = part.substr(at + 1);
  const bool is_plural = rest.starts_with('s') && (rest.size() == 1 || !is_lower(rest[1]));
  return is_upper(part[at]) &&
         (!is_upper(part[at - 1]) || (!rest.empty() && is_lower(rest[0]) && !is_plural));
}

Strings words_in(std::string_view name) {
  Strings words;
  for (const std::string_view part : split(name, '_')) {
    for (std::size_t at = 0; at < part.size(); ++at) {
      if (at == 0 || starts_word(part, at)) {
        words.emplace_back();
      }
      words.back() += part[at];
    }
  }
  return words;
}

}  // namespace

std::string as_words(std::string_view name) {
  // gotest's markers.
  if (name.size() > 2 && (name.starts_with("F_") || name.starts_with("X_")) && is_upper(name[2])) {
    name.remove_prefix(2);
  }
  const bool is_identifier = !name.empty() && leading_word(name) == name;
  // A lone camelCase word is more likely the name of what is tested.
  if (!is_identifier || !(is_upper(name[0]) || contains(name, "_"))) {
    return std::string(name);
  }
  Strings words = words_in(name);
  if (words.size() > 1 && is_one_of(words.front(), {"Test", "test"})) {
    words.erase(words.begin());
  }
  for (const auto& ending : {Strings{"Suite"}, Strings{"Test", "Tests"}}) {
    if (words.size() > 1 && std::ranges::count(ending, words.back()) > 0) {
      words.pop_back();
    }
  }
  for (std::size_t index = 1; index < words.size(); ++index) {
    std::string& word = words[index];
    const bool is_article = word == "A" && index + 1 < words.size();
    if (is_article || (word.size() > 1 && is_lower(word[1]))) {
      word = lowercase(word);
    }
  }
  return words.empty() ? std::string(name) : join(words, " ");
}

}  // namespace assay
