#include "base/text/regex.hpp"

#include <re2/re2.h>
#include <cassert>

#include "base/text/text.hpp"

namespace assay {
namespace {

/// With Debian 13's RE2 it is Abseil's view, which has no conversion from the standard one.
re2::StringPiece piece_of(std::string_view text) {
  return {text.data(), text.size()};
}

std::shared_ptr<const RE2> make(std::string_view pattern, Regex::Subject subject) {
  RE2::Options options(RE2::Quiet);
  if (subject == Regex::Subject::bytes) {
    options.set_encoding(RE2::Options::EncodingLatin1);
  }
  return std::make_shared<const RE2>(piece_of(pattern), options);
}

}  // namespace

Result<Regex> Regex::compile(std::string_view pattern, Subject subject) {
  auto compiled = make(pattern, subject);
  if (!compiled->ok()) {
    return fail("'{}' is not a valid regular expression ({})", pattern, compiled->error());
  }
  return Regex(std::move(compiled));
}

Regex::Regex(const char* pattern, Subject subject) : m_compiled(make(pattern, subject)) {
  assert(m_compiled->ok());
}

const std::string& Regex::pattern() const {
  return m_compiled->pattern();
}

bool Regex::found_in(std::string_view text) const {
  return found_in(text, 0, text.size());
}

bool Regex::found_in(std::string_view text, std::size_t begin, std::size_t end) const {
  return m_compiled->Match(piece_of(text), begin, end, RE2::UNANCHORED, nullptr, 0);
}

std::optional<std::vector<std::string_view>> Regex::find(std::string_view text) const {
  std::vector<re2::StringPiece> groups(1 + m_compiled->NumberOfCapturingGroups());
  if (!m_compiled->Match(piece_of(text), 0, text.size(), RE2::UNANCHORED, groups.data(),
                         static_cast<int>(groups.size()))) {
    return std::nullopt;
  }
  std::vector<std::string_view> found;
  found.reserve(groups.size());
  for (const auto& group : groups) {
    found.emplace_back(group.data(), group.size());
  }
  return found;
}

std::string regex_literal(std::string_view text) {
  return with_backslashes(text, R"(\.+*?()|[]{}^$)");
}

}  // namespace assay
