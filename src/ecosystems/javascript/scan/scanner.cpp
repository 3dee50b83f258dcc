#include "ecosystems/javascript/scan/scanner.hpp"

#include <algorithm>
#include <map>
#include <optional>
#include <set>

#include "base/text/regex.hpp"
#include "ecosystems/javascript/scan/titles.hpp"

namespace assay::javascript {
namespace {

// Past these limits, tests are learned from the runner alone.
constexpr int k_max_syntax_depth = 200;
constexpr std::size_t k_max_parsed_size = std::size_t{8} << 20;

/// What a chain such as `it.concurrent.each(rows)` declares.
struct Callee {
  Kind kind;
  bool is_table = false;
  /// It takes a title and needs no body.
  bool is_complete = true;
  std::string_view note;
};

/// What a file calls its test functions.
struct Names {
  /// By the file's name for each.
  std::map<std::string_view, std::string_view> aliases;
  /// Imports of a whole framework, as in `import * as vt from "vitest"`.
  std::set<std::string_view> namespaces;
};

std::optional<Callee> callee_named(std::string_view name) {
  const bool is_suite =
      is_one_of(name, {"describe", "suite", "context", "xdescribe", "xcontext", "fdescribe"});
  if (!is_suite && !is_one_of(name, {"it", "test", "specify", "xit", "xtest", "xspecify", "fit"})) {
    return std::nullopt;
  }
  const std::string_view focus = name.starts_with('f') ? "only" : "";
  return Callee{.kind = is_suite ? Kind::group : Kind::test,
                .note = name.starts_with('x') ? "skip" : focus};
}

/// Goes by the text, since an import or a declaration at any depth can make a name.
Names names_in(std::string_view text) {
  static const Regex whole(
      R"((?:import\s*\*\s*as\s+([\w$]+)\s+from\s*|(?:const|let|var)\s+([\w$]+)\s*=\s*require\(\s*|import\s+([\w$]+)\s*(?:,\s*\{[^}]*\}\s*)?from\s*)['"](vitest|mocha|node:test|@jest/globals)['"])");
  static const Regex list(
      R"((?:import\s*(?:[\w$]+\s*,\s*)?\{([^}]*)\}|\{([^{}]*)\}\s*=\s*require\())");
  static const Regex renamed(R"(\b(test|it|describe|suite)(?:\s+as\s+|\s*:\s*)([\w$]+))");
  static const Regex extended(
      R"(([\w$]+)\s*(?::[\w$.<>\[\] ]+)?=\s*(?:[\w$]+\.)?([\w$]+)\s*\.extend\b)");
  const auto for_each_match = [](const Regex& pattern, std::string_view rest, const auto& take) {
    while (const auto match = pattern.find(rest)) {
      take(*match);
      rest = {match->front().end(), rest.end()};
    }
  };
  Names names;
  for_each_match(whole, text, [&](const auto& groups) {
    const std::string_view name = std::max({groups[1], groups[2], groups[3]});
    names.namespaces.insert(name);
    // That module is its `test` function too.
    if (groups[4] == "node:test" && groups[1].empty()) {
      names.aliases[name] = "test";
    }
  });
  for_each_match(list, text, [&](const auto& groups) {
    for_each_match(renamed, std::max(groups[1], groups[2]),
                   [&](const auto& pair) { names.aliases[pair[2]] = pair[1]; });
  });
  for_each_match(extended, contains(text, ".extend") ? text : "", [&](const auto& groups) {
    if (names.aliases.contains(groups[2]) || is_one_of(groups[2], {"test", "it"})) {
      names.aliases[groups[1]] = "test";
    }
  });
  return names;
}

std::optional<Callee> callee_of(syntax::Node function, const Names& names, int depth = 0) {
  if (function.type() == "identifier") {
    const auto alias = names.aliases.find(function.text());
    return callee_named(alias == names.aliases.end() ? function.text() : alias->second);
  }
  if (function.type() == "member_expression" &&
      names.namespaces.contains(function.field("object").text())) {
    if (auto callee = callee_named(function.field("property").text())) {
      return callee;
    }
  }
  const bool is_call = function.type() == "call_expression";
  if (depth > k_max_syntax_depth || (!is_call && function.type() != "member_expression")) {
    return std::nullopt;
  }
  auto callee = callee_of(function.field(is_call ? "function" : "object"), names, depth + 1);
  if (!callee || callee->is_complete == is_call) {
    return std::nullopt;
  }
  const std::string_view word = function.field("property").text();
  callee->is_table = callee->is_table || is_one_of(word, {"each", "for"});
  callee->is_complete = !is_one_of(word, {"each", "for", "skipIf", "runIf"});
  if (is_one_of(word, {"skip", "only", "todo"})) {
    callee->note = word;
  } else if (!is_call && callee->is_complete &&
             !is_one_of(word, {"concurrent", "sequential", "shuffle", "fails", "failing"})) {
    return std::nullopt;
  }
  return callee;
}

Marker marker_for(std::string_view note) {
  if (note.empty() || note == "todo") {
    return note.empty() ? Marker::none : Marker::impossible;
  }
  return note == "only" ? Marker::focus : Marker::exclusion;
}

bool is_function(syntax::Node node) {
  return is_one_of(node.type(),
                   {"arrow_function", "function_expression", "function_declaration",
                    "generator_function_declaration", "class_body", "method_definition"});
}

void walk(syntax::Node node, const Names& names, std::vector<Declaration>& found, int depth);

bool declare(syntax::Node call, const Names& names, std::vector<Declaration>& found, int depth) {
  const auto callee = callee_of(call.field("function"), names);
  if (!callee || !callee->is_complete) {
    return false;
  }
  const auto arguments = call.field("arguments").children();
  if (arguments.empty() || call.field("arguments").type() != "arguments") {
    return false;
  }
  Title title = title_of(arguments.front(), callee->is_table);
  if (arguments.size() == 1 && !title.pattern.empty() && callee->note.empty()) {
    return false;
  }
  static const Regex matches_snapshot(R"(\.to\w*Match\w*Snapshot\(|assert\.(s|fileS)napshot\()");
  Declaration declaration{
      .key = std::move(title.text),
      .kind = callee->kind,
      .line = call.line(),
      .end_line = call.end_line(),
      .description = std::string(callee->note),
      .pattern = std::move(title.pattern),
      .encloses = callee->kind == Kind::group,
      .has_snapshots = contains(call.text(), "napshot(") && matches_snapshot.found_in(call.text()),
      .marker = marker_for(callee->note),
      .column = call.column()};
  if (callee->kind == Kind::group) {
    walk(call.field("arguments"), names, declaration.children, depth + 1);
  }
  found.push_back(std::move(declaration));
  return true;
}

/// A function counts where it is written only as an argument, or when it is called on the spot.
void walk(syntax::Node node, const Names& names, std::vector<Declaration>& found, int depth) {
  if (depth > k_max_syntax_depth) {
    return;
  }
  if (node.type() == "call_expression") {
    if (declare(node, names, found, depth) ||
        is_one_of(node.field("function").text(),
                  {"before", "after", "beforeEach", "afterEach", "beforeAll", "afterAll", "setup",
                   "teardown", "suiteSetup", "suiteTeardown"})) {
      return;
    }
  }
  const bool runs_functions = is_one_of(node.type(), {"arguments", "parenthesized_expression"});
  for (const syntax::Node& child : node.children()) {
    if (runs_functions || !is_function(child)) {
      walk(child, names, found, depth + 1);
    }
  }
}

bool has_test_call(std::string_view text) {
  static const Regex call(
      R"((?:^|[^.\w$])(?:[xf]?describe|suite|x?context|[xf]?it|x?test|x?specify)\s*(?:\.\s*\w+\s*)*[(`<])");
  return call.found_in(text);
}

bool is_to_parse(std::string_view text) {
  static const Regex foreign(
      R"((?:from|require\()\s*['"](?:bun:test|@playwright/test|ava|tape|tap|uvu)['"])");
  static const Regex framework(
      R"(['"](vitest|mocha|node:test|@jest/globals)['"]|\b(test|it) as\b)");
  return text.size() <= k_max_parsed_size && (has_test_call(text) || framework.found_in(text)) &&
         !foreign.found_in(text);
}

}  // namespace

syntax::Language language_of(std::string_view file) {
  if (file.ends_with(".tsx")) {
    return syntax::Language::tsx;
  }
  return file.ends_with("ts") ? syntax::Language::typescript : syntax::Language::javascript;
}

std::set<TextEdit> marker_edits(std::string_view text, std::size_t offset, Marker marker) {
  static const Regex modifier(R"(^\s*\.\s*(\w+))");
  std::set<TextEdit> edits;
  const std::string_view name = leading_word(text.substr(offset));
  if (is_one_of(name, {"xdescribe", "xcontext", "xit", "xtest", "xspecify", "fdescribe", "fit"})) {
    edits.insert({offset, 1, ""});
  }
  std::size_t at = offset + name.size();
  TextEdit own{at, 0, marker == Marker::focus ? ".only" : ".skip"};
  while (const auto groups = modifier.find(text.substr(at))) {
    if (is_one_of(groups->at(1), {"only", "skip"})) {
      own = {at, groups->front().size(), own.text};
    } else if (callee_named(groups->at(1))) {
      own = {at + groups->front().size(), 0, own.text};
    }
    at += groups->front().size();
  }
  own.text = marker == Marker::none ? "" : own.text;
  edits.insert(std::move(own));
  return edits;
}

FileScan scan_file(const std::string& file, std::string_view text, syntax::Memory* memory) {
  FileScan scan{.file = file, .is_node = true};
  Declaration& own = scan.declarations.emplace_back(
      Declaration{.key = file, .kind = Kind::group, .encloses = true});
  if (is_to_parse(text)) {
    const Names names = names_in(text);
    const syntax::Document document(language_of(file), text, memory);
    walk(document.root(), names, own.children, 0);
    const syntax::Damage damage = document.root().damage();
    scan.parsed = damage.is_balanced && std::ranges::none_of(damage.skipped, has_test_call);
  }
  return scan;
}

}  // namespace assay::javascript
