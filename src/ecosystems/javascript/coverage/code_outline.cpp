#include "ecosystems/javascript/coverage/code_outline.hpp"

#include <algorithm>
#include <set>

#include "base/text/regex.hpp"
#include "ecosystems/javascript/coverage/shared_state.hpp"
#include "ecosystems/javascript/scan/scanner.hpp"
#include "model/tree/line_index.hpp"

namespace assay::javascript {
namespace {

constexpr int k_max_outline_depth = 400;
constexpr std::size_t k_max_outlined_size = std::size_t{2} << 20;

bool is_function(std::string_view type) {
  return is_one_of(
      type, {"function_declaration", "function_expression", "arrow_function", "generator_function",
             "generator_function_declaration", "method_definition"});
}

class FunctionFinder {
 public:
  explicit FunctionFinder(std::string_view text) : m_text(text), m_lines(text) {}

  std::optional<CodeOutline> outline(syntax::Node root) {
    Scope top{.done = m_text.begin()};
    visit(root, {}, top, 0);
    m_outline.skeleton = top.code.add(std::string_view(top.done, m_text.end())).value();
    for (const auto& [name, function] : m_uses) {
      m_outline.functions[function].keeps_state |= m_state.contains(name);
    }
    return m_is_too_deep ? std::nullopt : std::optional(std::move(m_outline));
  }

 private:
  /// The top level or a function, apart from the bodies of the functions in it.
  struct Scope {
    std::string key;
    const char* done = nullptr;
    Hasher code;
    int functions = 0;
    std::set<std::string_view> declared;
    /// By it, or by the callbacks in it.
    std::set<std::string_view> changed;
    std::set<std::string_view> used;
    std::vector<std::string_view> conditions;
    bool caches_in_this = false;
  };

  [[nodiscard]] Position position(const char* at) const { return m_lines.at(at - m_text.data()); }

  static void declare(syntax::Node pattern, Scope& scope) {
    if (is_one_of(pattern.type(), {"identifier", "shorthand_property_identifier_pattern"})) {
      scope.declared.insert(pattern.text());
    } else if (const syntax::Node left = pattern.field("left"); left || pattern.field("pattern")) {
      declare(left ? left : pattern.field("pattern"), scope);
    } else if (pattern.type().ends_with("pattern") || pattern.type() == "formal_parameters") {
      for (const syntax::Node child : pattern.children()) {
        declare(child, scope);
      }
    }
  }

  static void note_change(syntax::Node node, syntax::Node target, Scope& scope) {
    static const Regex cache(R"((?i)cache|memo|instance|lazy|^[^=]*(\?\?|\|\|)=)");
    const std::string_view root = leading_word(target.text());
    if (root == "this") {
      // What is set only after a look at it is filled when first needed.
      const std::string_view member = target.text().substr(0, target.text().find('['));
      scope.caches_in_this = scope.caches_in_this || cache.found_in(node.text().substr(0, 200)) ||
                             std::ranges::any_of(scope.conditions, [&](std::string_view condition) {
                               return contains(condition, member);
                             });
    } else if (!root.empty()) {
      scope.changed.insert(root);
    }
  }

  void visit(syntax::Node node, syntax::Node parent, Scope& scope, int depth) {
    m_is_too_deep = m_is_too_deep || depth > k_max_outline_depth;
    if (m_is_too_deep) {
      return;
    }
    if (is_function(node.type()) && node.field("body")) {
      visit_function(node, parent, scope, depth);
      return;
    }
    // What runs as the module loads can look at its line number too.
    if (scope.key.empty() && is_one_of(node.type(), {"call_expression", "new_expression"})) {
      scope.code.add(position(node.text().begin()).line);
    }
    if (node.type() == "variable_declarator" || node.type() == "for_in_statement") {
      declare(node.field(node.type() == "variable_declarator" ? "name" : "left"), scope);
    } else if (node.type() == "identifier") {
      scope.used.insert(node.text());
    } else if (node.type() == "if_statement") {
      scope.conditions.push_back(node.field("condition").text());
    } else if (const syntax::Node target = target_of(node)) {
      note_change(node, target, scope);
    }
    for (const syntax::Node child : node.children()) {
      visit(child, node, scope, depth + 1);
    }
  }

  [[nodiscard]] std::string name_of_function(syntax::Node node, syntax::Node parent) const {
    for (const syntax::Node name :
         {node.field("name"), parent.field("name"), parent.field("key"), parent.field("left")}) {
      if (name) {
        return std::string(name.text());
      }
    }
    return fmt::format("the function on line {}", position(node.text().begin()).line);
  }

  // The signature, with its default values, is a part of the code around the function.
  void visit_function(syntax::Node node, syntax::Node parent, Scope& outer, int depth) {
    const std::string_view body = node.field("body").text();
    const std::string_view whole = (parent.type() == "export_statement" ? parent : node).text();
    outer.code.add(std::string_view(outer.done, body.begin()));
    outer.done = body.end();
    Scope scope{.key = fmt::format("{}/{}", outer.key, outer.functions++), .done = body.begin()};
    const std::size_t index = m_outline.functions.size();
    m_outline.functions.push_back({.key = scope.key,
                                   .name = name_of_function(node, parent),
                                   .start = position(whole.begin()),
                                   .body = position(body.begin()),
                                   .end = position(body.end()),
                                   .text = Hasher().add(whole).value()});
    declare(node.field("parameters"), scope);
    declare(node.field("parameter"), scope);
    visit(node.field("body"), node, scope, depth + 1);
    CodeFunction& function = m_outline.functions[index];
    function.code = scope.code.add(std::string_view(scope.done, body.end())).value();
    function.keeps_state = scope.caches_in_this && function.name != "constructor";
    // A callback is done with when its caller is, so only what lies further out can outlive it.
    const bool is_callback = parent.type() == "arguments" && !outer.key.empty();
    for (const std::string_view name : scope.changed) {
      if (scope.declared.contains(name)) {
        continue;
      }
      if (is_callback) {
        outer.changed.insert(name);
      } else {
        function.keeps_state = true;
        m_state.insert(name);
      }
    }
    for (const std::string_view name : scope.used) {
      if (!scope.declared.contains(name)) {
        m_uses.emplace_back(name, index);
      }
    }
  }

  std::string_view m_text;
  LineIndex m_lines;
  CodeOutline m_outline;
  /// The outer variables that functions change, and those that each function uses.
  std::set<std::string_view> m_state;
  std::vector<std::pair<std::string_view, std::size_t>> m_uses;
  bool m_is_too_deep = false;
};

}  // namespace

std::optional<CodeOutline> outline_functions(std::string_view file, std::string_view text) {
  if (text.size() > k_max_outlined_size) {
    return std::nullopt;
  }
  const syntax::Document document(language_of(file), text);
  return document.root().has_error() ? std::nullopt : FunctionFinder(text).outline(document.root());
}

}  // namespace assay::javascript
