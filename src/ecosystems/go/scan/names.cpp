#include "ecosystems/go/scan/names.hpp"

#include <cstdint>

#include "base/text/regex.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "model/tree/declaration.hpp"

namespace assay::go {
namespace {

bool is_space(char32_t c) {
  return (c >= '\t' && c <= '\r') || (c >= 0x2000 && c <= 0x200A) ||
         std::u32string_view(U" \u0085\u00A0\u1680\u2028\u2029\u202F\u205F\u3000").find(c) !=
             std::u32string_view::npos;
}

bool needs_escape(char32_t c, std::string_view encoded) {
  if (c < 0xA0) {
    return c < ' ' || c >= 0x7F;
  }
  static const Regex invisible(R"(\p{C})", Regex::Subject::utf8);
  return invisible.found_in(encoded) || (c & 0xFFFEU) == 0xFFFE;
}

std::string escape_of(std::uint32_t c) {
  if (c == '\a' || c == '\b') {
    return c == '\a' ? "\\a" : "\\b";
  }
  if (c < 0x80) {
    return fmt::format("\\x{:02x}", c);
  }
  return c < 0x10000 ? fmt::format("\\u{:04x}", c) : fmt::format("\\U{:08x}", c);
}

std::string numbered(std::string_view name, int number) {
  return fmt::format("{}#{:02}", name, number);
}

}  // namespace

bool has_prefix(std::string_view name, std::string_view prefix) {
  if (!consume(name, prefix)) {
    return false;
  }
  if (name.empty() || static_cast<unsigned char>(name[0]) < 0x80) {
    return name.empty() || name[0] < 'a' || name[0] > 'z';
  }
  static const Regex lower(R"(^\p{Ll})", Regex::Subject::utf8);
  return !lower.found_in(name);
}

const std::string& go_name(const Node& node) {
  const std::string& handle = node.declaration == nullptr ? node.handle : node.declaration->handle;
  return handle.empty() ? node.key : handle;
}

std::string benchmark_name(const Node& benchmark) {
  if (benchmark.kind == Kind::group) {
    return "Benchmark" + benchmark.label;
  }
  return benchmark.parent == &benchmark.root()
             ? go_name(benchmark)
             : benchmark_name(*benchmark.parent) + "/" + go_name(benchmark);
}

const Node& function_of(const Node& test) {
  return test.kind == Kind::group ? test : top_level_test(test);
}

std::string rewrite_name(std::string_view name) {
  std::string rewritten;
  while (!name.empty()) {
    const CodePoint c = decode_utf8(name);
    if (is_space(c.value)) {
      rewritten += '_';
    } else if (c.valid && needs_escape(c.value, name.substr(0, c.size))) {
      rewritten += escape_of(c.value);
    } else {
      append_utf8(rewritten, c.value);
    }
    name.remove_prefix(c.size);
  }
  return rewritten;
}

std::string SiblingNames::next(std::string_view name) {
  std::string base = rewrite_name(name);
  for (;;) {
    const int number = m_uses[base]++;
    if (number > 0 || base.empty()) {
      if (std::string candidate = numbered(base, number); !m_uses.contains(candidate)) {
        return candidate;
      }
      continue;
    }
    // A name that is written like a numbered one must not take a number that is in use.
    const std::string stem = base.substr(0, base.rfind('#'));
    const int written = parse_int(base.substr(std::min(stem.size() + 1, base.size()))).value_or(-1);
    const auto uses = m_uses.find(stem);
    const bool is_taken = uses != m_uses.end() && written >= (stem.empty() ? 0 : 1) &&
                          written < uses->second && numbered(stem, written) == base;
    if (!is_taken) {
      return base;
    }
  }
}

}  // namespace assay::go
