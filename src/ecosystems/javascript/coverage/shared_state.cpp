#include "ecosystems/javascript/coverage/shared_state.hpp"

#include <algorithm>
#include <set>

#include "base/text/regex.hpp"
#include "ecosystems/javascript/scan/scanner.hpp"

namespace assay::javascript {
namespace {

enum class Phase : std::uint8_t { loading, before_each, testing };

Phase phase_within(syntax::Node node, Phase outer) {
  if (outer != Phase::loading || node.type() != "call_expression") {
    return outer;
  }
  const std::string_view callee = leading_word(node.text());
  if (is_one_of(callee, {"it", "test", "specify"})) {
    return Phase::testing;
  }
  return is_one_of(callee, {"beforeEach", "setup"}) ? Phase::before_each : outer;
}

bool declares_own(syntax::Node node) {
  static const Regex import(R"(^(require\(|await import\())");
  return node.type().ends_with("_declaration") ||
         (node.type() == "variable_declarator" && !import.found_in(node.field("value").text()));
}

}  // namespace

syntax::Node target_of(syntax::Node node) {
  const std::string_view type = node.type();
  if (type == "assignment_expression" || type == "augmented_assignment_expression") {
    return node.field("left");
  }
  const syntax::Node callee = type == "call_expression" ? node.field("function") : syntax::Node();
  return is_one_of(callee.field("property").text(), {"set", "add", "push"}) ? callee.field("object")
                                                                            : syntax::Node();
}

SharedState find_shared_state(std::string_view file, std::string_view text) {
  const syntax::Document document(language_of(file), text);
  std::set<std::string_view> own;
  std::set<std::string_view> renewed;
  std::set<std::string_view> left;
  for (std::vector pending{std::pair(document.root(), Phase::loading)}; !pending.empty();) {
    const auto [node, phase] = pending.back();
    pending.pop_back();
    if (phase == Phase::loading && declares_own(node)) {
      own.insert(node.field("name").text());
    } else if (phase != Phase::loading) {
      const syntax::Node target = target_of(node);
      (phase == Phase::testing ? left : renewed).insert(leading_word(target.text()));
    }
    for (const syntax::Node child : node.children()) {
      pending.emplace_back(child, phase_within(node, phase));
    }
  }
  own.erase("");
  const auto is_left = [&](std::string_view name) {
    return own.contains(name) && !renewed.contains(name);
  };
  const auto acts_outside = [&](syntax::Node statement) {
    const std::string_view subject = leading_word(statement.text());
    return statement.type() == "expression_statement" &&
           statement.first_child().type() != "string" && !own.contains(subject) &&
           !is_one_of(subject, {"module", "exports"});
  };
  return {std::ranges::any_of(left, is_left),
          std::ranges::any_of(document.root().children(), acts_outside)};
}

}  // namespace assay::javascript
