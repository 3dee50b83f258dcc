#include "ecosystems/go/coverage/code_outline.hpp"

#include <unordered_set>

#include "base/text/regex.hpp"
#include "ecosystems/go/scan/top_level_scan.hpp"
#include "model/tree/line_index.hpp"

namespace assay::go {
namespace {

std::size_t size_of_literal(std::string_view text) {
  std::size_t size = 1;
  while (size < text.size() && text[size] != text[0]) {
    size += text[size] == '\\' && text[0] != '`' ? 2 : 1;
  }
  return std::min(size + 1, text.size());
}

/// Without comments, but for directives, and with one space or line break for each run of them.
void append_essence(std::string& essence, std::string_view text) {
  const auto separate = [&](bool breaks) {
    if (essence.empty() || (essence.back() != ' ' && essence.back() != '\n')) {
      essence += ' ';
    }
    essence.back() = breaks ? '\n' : essence.back();
  };
  while (!text.empty()) {
    std::size_t size = 1;
    bool counts = true;
    if (text.starts_with("//")) {
      size = std::min(text.find_first_of("\r\n"), text.size());
      counts = text.starts_with("//go:") || text.starts_with("// +build");
    } else if (text.starts_with("/*")) {
      size = std::min(text.find("*/", 2), text.size() - 2) + 2;
      counts = false;
    } else if (contains("\"'`", text.substr(0, 1))) {
      size = size_of_literal(text);
    } else {
      counts = !contains(" \t\r\n", text.substr(0, 1));
    }
    if (counts) {
      essence += text.substr(0, size);
    } else {
      separate(contains(text.substr(0, size), "\n"));
    }
    text.remove_prefix(size);
  }
}

/// Whether declaring it changes code that does not itself change.
bool is_special(std::string_view name) {
  return is_one_of(
      name, {"init",   "_",      "append",  "cap",     "clear",   "close",   "complex", "copy",
             "delete", "imag",   "len",     "make",    "max",     "min",     "new",     "panic",
             "print",  "real",   "println", "recover", "any",     "bool",    "byte",    "error",
             "rune",   "int",    "string",  "int8",    "int16",   "int32",   "int64",   "uint",
             "uint8",  "uint16", "uint32",  "uint64",  "float32", "float64", "uintptr"});
}

/// `Type.Method` for a method.
std::string function_name(const Item& item, std::string_view signature) {
  static const Regex method(R"(^func ?\((?:[^ )]+ )?\*? ?([^\[) ]+)[^)]*\) ?([^(]+))");
  const auto groups = item.name.empty() ? method.find(signature) : std::nullopt;
  return groups ? fmt::format("{}.{}", groups->at(1), groups->at(2)) : std::string(item.name);
}

}  // namespace

std::optional<CodeOutline> outline_functions(std::string_view source) {
  static const Regex opaque(R"re((?m)^//line |/\*line |^\s*(import\s+)?"C"\s*$)re");
  static const Regex type_at_end(R"(\b(struct|interface) ?$)");
  static const Regex calls(R"([\w\])}]\()");
  const Outline items = outline_of(without_bom(source));
  if (!items.balanced || opaque.found_in(source)) {
    return std::nullopt;
  }
  const LineIndex lines(source);
  const auto position = [&](const char* at) { return lines.at(at - source.data()); };
  CodeOutline outline;
  std::string skeleton;
  int start_ups = 0;
  std::unordered_set<std::string> names;
  const char* done = items.source.data();
  for (const Item& item : items.items) {
    const std::string_view body = item.last_block;

    if ((item.keyword == "var" && calls.found_in(item.text)) ||
        (item.keyword == "func" && item.name == "init")) {
      const Position end = position(item.text.end());
      outline.functions.push_back({.key = std::to_string(++start_ups),
                                   .start = position(item.text.begin()),
                                   .body = end,
                                   .end = end});
    }
    if (item.keyword != "func" || body.empty() || body.end() != item.text.end()) {
      continue;
    }
    std::string signature;
    append_essence(signature, {item.text.begin(), body.begin()});
    const std::string name = function_name(item, signature);
    if (name.empty() || is_special(name) || type_at_end.found_in(signature) ||
        !names.insert(name).second) {
      continue;
    }
    append_essence(skeleton, {done, item.text.begin()});
    // A method can make its type satisfy an interface.
    append_essence(skeleton, item.name.empty() ? signature : "");
    done = item.text.end();
    outline.functions.push_back({.key = name,
                                 .name = name,
                                 .start = position(item.text.begin()),
                                 .body = position(body.begin()),
                                 .end = position(body.end()),
                                 .signature = Hasher().add(signature).value(),
                                 .code = Hasher().add(body).value(),
                                 .text = Hasher().add(item.text).value()});
  }
  append_essence(skeleton, {done, source.end()});
  outline.skeleton = Hasher().add(trim(skeleton)).value();
  return outline;
}

}  // namespace assay::go
