#pragma once

#include <cstdint>
#include <memory>
#include <optional>
#include <string>
#include <string_view>
#include <vector>

#include "base/result.hpp"

namespace re2 {
class RE2;
}

namespace assay {

/// A regular expression in RE2's syntax. Matching takes linear time whatever the pattern.
class Regex {
 public:
  enum class Subject : std::uint8_t { utf8, bytes };

  static Result<Regex> compile(std::string_view pattern, Subject subject = Subject::utf8);
  /// For a pattern in assay's own source, which is known to be valid.
  explicit Regex(const char* pattern, Subject subject = Subject::bytes);

  [[nodiscard]] const std::string& pattern() const;
  [[nodiscard]] bool found_in(std::string_view text) const;
  /// Searches part of `text`. `^` and `$` still mean the ends of the whole.
  [[nodiscard]] bool found_in(std::string_view text, std::size_t begin, std::size_t end) const;
  /// The first match, followed by its groups.
  [[nodiscard]] std::optional<std::vector<std::string_view>> find(std::string_view text) const;

 private:
  explicit Regex(std::shared_ptr<const re2::RE2> compiled) : m_compiled(std::move(compiled)) {}

  std::shared_ptr<const re2::RE2> m_compiled;
};

/// A pattern that matches exactly `text`, in RE2 and in Go.
std::string regex_literal(std::string_view text);

}  // namespace assay
