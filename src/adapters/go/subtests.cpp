#include "adapters/go/subtests.hpp"

#include <algorithm>

#include "adapters/go/names.hpp"

namespace assay::go {
namespace {

constexpr std::string_view k_run_call = ".Run(";
// Past these limits, subtests are learned from results alone.
constexpr int k_max_syntax_depth = 200;
constexpr int k_max_subtests = 100'000;

/// The subtests of one test.
struct Level {
  /// Its `*testing.T`.
  const Binding* tester = nullptr;
  SiblingNames names;
  std::vector<Declaration> found;
  /// The branches around the call that is being read.
  int conditions = 0;

  struct Uses {
    /// Positions in `found`.
    std::vector<std::size_t> subtests;
    /// A call that may not be reached.
    const char* doubtful_call = nullptr;
    /// Another call follows that one, so the source cannot tell which gets which number.
    bool is_ambiguous = false;
  };
  std::unordered_map<std::string, Uses> uses;

  void note_use(const std::string& name, syntax::Node call) {
    Uses& own = uses[rewrite_name(name)];
    own.subtests.push_back(found.size());
    own.is_ambiguous = own.is_ambiguous ||
                       (own.doubtful_call != nullptr && own.doubtful_call != call.text().begin());
    if (conditions > 0) {
      own.doubtful_call = call.text().begin();
    }
  }

  std::vector<Declaration> finish() {
    for (const auto& [name, own] : uses) {
      for (const std::size_t index : own.subtests) {
        found[index].has_namesakes = own.subtests.size() > 1;
        found[index].computed = own.is_ambiguous;
      }
    }
    return std::move(found);
  }
};

class Walker {
 public:
  explicit Walker(Evaluator& evaluator) : m_evaluator(evaluator) {}

  /// `function` is a test's declaration, or the literal that is given to `Run`.
  std::vector<Declaration> subtests_of(syntax::Node function, Scope scope, int depth) {
    const syntax::Node tester = function.field("parameters").first_child().field("name");
    if (!tester) {
      return {};
    }
    Level level{.tester = m_evaluator.hide(tester.text(), scope)};
    walk(function.field("body"), level.tester, level, depth + 1);
    return level.finish();
  }

 private:
  void walk(syntax::Node node, Scope scope, Level& level, int depth) {
    if (depth > k_max_syntax_depth || m_budget <= 0 || !contains(node.text(), k_run_call)) {
      return;
    }
    if (is_run_call(node, scope, level)) {
      add_subtests(node, node, scope, level, depth);
      return;
    }
    if (node.type() == "func_literal") {
      for (const syntax::Node& parameter : node.field("parameters").children()) {
        for (const syntax::Node& name : parameter.fields("name")) {
          scope = m_evaluator.hide(name.text(), scope);
        }
      }
    }
    const int branches = node.type() == "if_statement" || node.type().ends_with("_case") ? 1 : 0;
    level.conditions += branches;
    for (const syntax::Node& child : node.children()) {
      walk(child, scope, level, depth + 1);
      scope = m_evaluator.declare(child, scope);
    }
    level.conditions -= branches;
  }

  static bool is_run_call(syntax::Node node, Scope scope, const Level& level) {
    if (node.type() != "call_expression") {
      return false;
    }
    const syntax::Node callee = node.field("function");
    return callee.field("field").text() == "Run" &&
           Evaluator::find_local(callee.field("operand").text(), scope) == level.tester;
  }

  /// `place` is the call, or the table row that has been chosen for it.
  void add_subtests(syntax::Node call, syntax::Node place, Scope scope, Level& level, int depth) {
    const auto arguments = call.field("arguments").children();
    if (arguments.size() != 2 || --m_budget < 0) {
      return;
    }
    std::optional<Evaluator::Choice> choice;
    const auto name = m_evaluator.string_of({arguments[0], scope}, choice);
    if (choice) {
      for (const Row& row : choice->rows) {
        m_evaluator.choose(choice->loop, row);
        add_subtests(call, row.element, scope, level, depth);
      }
      m_evaluator.unchoose(choice->loop);
      return;
    }
    Declaration subtest{.line = place.line(), .end_line = place.end_line(), .computed = !name};
    if (name) {
      level.note_use(*name, call);
      subtest.key = level.names.next(*name);
      subtest.label = *name == subtest.key ? "" : *name;
    }
    if (arguments[1].type() == "func_literal") {
      subtest.children = subtests_of(arguments[1], scope, depth);
    }
    if (name || !subtest.children.empty()) {
      level.found.push_back(std::move(subtest));
    }
  }

  Evaluator& m_evaluator;
  int m_budget = k_max_subtests;
};

}  // namespace

std::vector<Declaration> find_subtests(const Item& function, Evaluator& evaluator) {
  if (!contains(function.text, k_run_call)) {
    return {};
  }
  evaluator.enter(function.text);
  return Walker(evaluator).subtests_of(evaluator.parse(function), nullptr, 0);
}

}  // namespace assay::go
