// Cuts C# and F# into as much of their tokens as it takes to find tests.
#pragma once

#include <cstddef>
#include <cstdint>
#include <string>
#include <string_view>
#include <vector>

namespace assay::dotnet {

enum class Language : std::uint8_t { csharp, fsharp };

struct Token {
  enum class Type : std::uint8_t {
    word,
    /// A word that is no keyword whatever it says: ``` ``a name`` ``` or `@class`.
    quoted_word,
    /// With `Declaration::k_any_text` for each value that is put into it.
    text,
    symbol,
    end,
  };

  Type type = Type::end;
  std::string value;
  int line = 0;
  int end_line = 0;
  /// From 0.
  int column = 0;
  /// The column of the first token of its line.
  int indent = 0;
  /// For a bracket, the index of the one that goes with it. For any other token, its own.
  std::size_t partner = 0;

  [[nodiscard]] bool is(std::string_view code) const {
    return (type == Type::word || type == Type::symbol) && value == code;
  }
  [[nodiscard]] bool is_name() const { return type == Type::word || type == Type::quoted_word; }
  [[nodiscard]] bool starts_line() const { return column == indent; }
};

class Tokens {
 public:
  /// Deeper brackets end the file.
  static constexpr std::size_t k_max_depth = 200;

  Tokens(std::string_view source, Language language);

  /// Past either end, it gives a token of the type `end`.
  const Token& operator[](std::size_t index) const {
    return m_tokens[std::min(index, m_tokens.size() - 1)];
  }
  [[nodiscard]] std::size_t size() const { return m_tokens.size() - 1; }
  /// The index after a token, and after all that it opens.
  [[nodiscard]] std::size_t after(std::size_t index) const {
    return std::max((*this)[index].partner, index) + 1;
  }
  /// Every bracket, text and comment is closed.
  [[nodiscard]] bool is_whole() const { return m_is_whole; }

 private:
  void pair_brackets();

  std::vector<Token> m_tokens;
  bool m_is_whole = true;
};

}  // namespace assay::dotnet
