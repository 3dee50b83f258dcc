#include "ecosystems/go/fuzz/corpus_file.hpp"

#include "base/text/regex.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/go/scan/literals.hpp"

namespace assay::go {
namespace {

constexpr std::string_view k_corpus_heading = "go test fuzz v1";
constexpr std::size_t k_shown_columns = 60;

bool is_integer_literal(std::string_view text) {
  static const Regex integer(R"(^-?(\d[\d_]*|0[xXoObB][\da-fA-F_]+)$)");
  return integer.found_in(text);
}

/// Go's constants have no NaN, no infinity and no negative zero.
std::optional<std::string> float_source(std::string_view type, std::string_view value) {
  static const Regex number(R"(^-?(\d+\.?\d*|\.\d+)([eE][-+]?\d+)?$)");
  std::string_view special;
  if (value == "NaN") {
    special = "math.NaN()";
  } else if (value == "+Inf" || value == "-Inf") {
    special = value == "+Inf" ? "math.Inf(1)" : "math.Inf(-1)";
  } else if (!number.found_in(value)) {
    return std::nullopt;
  } else if (value.starts_with('-') && parse_real(value) == 0.0) {
    special = "math.Copysign(0, -1)";
  }
  return type == "float64" && !special.empty()
             ? std::string(special)
             : fmt::format("{}({})", type, special.empty() ? value : special);
}

bool is_literal_of(std::string_view type, std::string_view value) {
  static const Regex string(R"re(^("([^"\\]|\\.)*"|`[^`]*`)$)re", Regex::Subject::utf8);
  static const Regex character(R"(^'([^'\\]|\\.[\da-fA-F]*)'$)", Regex::Subject::utf8);
  static const Regex integer_type(R"(^(u?int(8|16|32|64)?|byte|rune)$)");
  if (type == "string" || type == "[]byte") {
    return string.found_in(value) && unquote(value);
  }
  if (type == "bool") {
    return value == "true" || value == "false";
  }
  return (integer_type.found_in(type) && is_integer_literal(value)) ||
         (is_one_of(type, {"byte", "rune"}) && character.found_in(value));
}

std::optional<CorpusValue> corpus_value_in(std::string_view line) {
  const auto bracket = line.find('(');
  if (bracket == std::string_view::npos || !line.ends_with(')')) {
    return std::nullopt;
  }
  const std::string type(trim(line.substr(0, bracket)));
  const std::string_view value = trim(line.substr(bracket + 1, line.size() - bracket - 2));
  if (type == "float32" || type == "float64") {
    const auto source = float_source(type, value);
    return source ? std::optional(CorpusValue{type, *source}) : std::nullopt;
  }
  const bool is_bits = is_one_of(type, {"math.Float32frombits", "math.Float64frombits"});
  if (!(is_bits ? is_integer_literal(value) : is_literal_of(type, value))) {
    return std::nullopt;
  }
  const std::string_view bits_type = contains(type, "32") ? "float32" : "float64";
  return CorpusValue{canonical_type(is_bits ? bits_type : type),
                     fmt::format("{}({})", type, value)};
}

}  // namespace

std::string canonical_type(std::string_view type) {
  for (const auto& [alias, name] :
       {std::pair{"byte", "uint8"}, {"rune", "int32"}, {"[]uint8", "[]byte"}}) {
    type = type == alias ? name : type;
  }
  return std::string(type);
}

Result<std::vector<CorpusValue>> parse_corpus_file(std::string_view text) {
  const auto lines = split_lines(without_bom(text));
  if (lines.empty() || lines.front() != k_corpus_heading) {
    return fail("it does not start with the line `{}`", k_corpus_heading);
  }
  std::vector<CorpusValue> values;
  for (std::size_t index = 1; index < lines.size(); ++index) {
    const std::string_view line = trim(lines[index]);
    auto value = corpus_value_in(line);
    // Go's parser takes a comment after it.
    if (value = value ? value : corpus_value_in(trim(line.substr(0, line.rfind("//")))); value) {
      values.push_back(std::move(*value));
    } else if (!line.empty()) {
      return fail("line {} is not a value such as int(1) or string(\"a\"): {}", index + 1,
                  fit_columns(printable(line), k_shown_columns));
    }
  }
  if (values.empty()) {
    return fail("it holds no values");
  }
  return values;
}

}  // namespace assay::go
