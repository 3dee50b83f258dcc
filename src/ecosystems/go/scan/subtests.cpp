#include "ecosystems/go/scan/subtests.hpp"

#include <algorithm>

#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

// Past these limits, subtests are learned from results alone.
constexpr int k_max_syntax_depth = 200;
constexpr int k_max_subtests = 100'000;

bool may_start_subtests(std::string_view text) {
  return contains(text, ".Run(") || contains(text, ".When(") || contains(text, ".It(") ||
         contains(text, "Each(");
}

/// The functions of its package to which a function gives its `t`. One of another package counts
/// only with a name like `testscript.Run`, and is given with the dot before it.
std::vector<std::string_view> helpers_of(std::string_view text) {
  const auto type = text.substr(0, text.find('{')).find(" *testing.T");
  if (type == std::string_view::npos) {
    return {};
  }
  const std::string_view tester =
      leading_word(text.substr(text.find_last_of("(, \t", type - 1) + 1));
  const std::string opening = fmt::format("({}", tester);
  std::vector<std::string_view> helpers;
  for (auto at = text.find(opening, type); at != std::string_view::npos;
       at = text.find(opening, at + 1)) {
    const std::string_view after = text.substr(at + opening.size());
    const auto start = text.find_last_of(" \t\n(.{;=!", at - 1);
    if (!after.starts_with(',') && !after.starts_with(')')) {
      continue;
    }
    if (text[start] != '.') {
      helpers.push_back(leading_word(text.substr(start + 1)));
    } else if (lowercase(text.substr(start + 1, 3)) == "run") {
      helpers.push_back(text.substr(start, at - start));
    }
  }
  return helpers;
}

/// A helper that is declared in another file may do anything.
bool helper_may_start_subtests(const Item& test, Evaluator& evaluator) {
  std::unordered_set<std::string_view> seen;
  std::vector<std::string_view> pending = helpers_of(test.text);
  while (!pending.empty()) {
    const std::string_view name = pending.back();
    pending.pop_back();
    if (!seen.insert(name).second) {
      continue;
    }
    const Item* helper = evaluator.function_named(name);
    if (helper == nullptr || may_start_subtests(helper->text)) {
      return true;
    }
    std::ranges::copy(helpers_of(helper->text), std::back_inserter(pending));
  }
  return false;
}

syntax::Node first_name_in(syntax::Node parameters) {
  return parameters.first_child().field("name");
}

struct Subtests {
  std::vector<Declaration> shown;
  bool has_others = false;

  void give_to(Declaration& test) {
    test.children = std::move(shown);
    test.subtests = has_others ? Children::computed : Children::started;
  }
};

/// The subtests of one test.
struct Level {
  /// Its `*testing.T`, its `*gotest.T`, or its testify suite.
  const Binding* tester = nullptr;
  SiblingNames names;
  std::vector<Declaration> found;
  /// The branches around the call that is being read.
  int conditions = 0;
  bool has_computed = false;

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

  Subtests finish() {
    for (const auto& [name, own] : uses) {
      for (const std::size_t index : own.subtests) {
        found[index].has_namesakes = own.subtests.size() > 1;
        found[index].computed = own.is_ambiguous;
        has_computed = has_computed || own.is_ambiguous;
      }
    }
    return {std::move(found), has_computed};
  }
};

class Walker {
 public:
  explicit Walker(Evaluator& evaluator) : m_evaluator(evaluator) {}

  /// `function` is a test's declaration, or the literal that is given to `Run`. One of testify's
  /// has no parameter, and goes on with the receiver.
  Subtests subtests_of(syntax::Node function, Scope scope, int depth) {
    if (const syntax::Node receiver = first_name_in(function.field("receiver"))) {
      scope = m_receiver = m_evaluator.hide(receiver.text(), scope);
    }
    const syntax::Node parameters = function.field("parameters");
    const syntax::Node tester = first_name_in(parameters);
    if (!tester && (m_receiver == nullptr || parameters.first_child())) {
      return {};
    }
    scope = tester ? m_evaluator.hide(tester.text(), scope) : scope;
    Level level{.tester = tester ? scope : m_receiver};
    walk(function.field("body"), scope, level, depth + 1);
    return level.finish();
  }

 private:
  void walk(syntax::Node node, Scope scope, Level& level, int depth) {
    if (depth > k_max_syntax_depth || m_budget <= 0 || !may_start_subtests(node.text())) {
      return;
    }
    if (is_run_call(node, scope, level)) {
      add_subtests(node, node, scope, level, depth);
      return;
    }
    if (node.type() == "for_statement" && add_rows(node, scope, level, depth)) {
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
    std::string_view owner = callee.field("operand").text();
    owner.remove_suffix(owner.ends_with(".T()") ? 4 : 0);
    return is_one_of(callee.field("field").text(), {"Run", "When", "It"}) &&
           Evaluator::find_local(owner, scope) == level.tester;
  }

  /// gotest's `for t, row := range gotest.Each(t, rows)`. False for any other loop.
  bool add_rows(syntax::Node loop, Scope scope, Level& level, int depth) {
    const syntax::Node clause = loop.first_child();
    const syntax::Node call = clause.field("right");
    const std::string_view callee = call.field("function").text();
    const auto arguments = call.field("arguments").children();
    if ((callee != "Each" && !callee.ends_with(".Each")) || arguments.size() != 2 ||
        Evaluator::find_local(arguments[0].text(), scope) != level.tester) {
      return false;
    }
    const auto names = clause.field("left").children();
    const Binding* tester = m_evaluator.hide(names.empty() ? "_" : names[0].text(), scope);
    const char* mark = clause.text().begin();
    const Scope inner = names.size() < 2
                            ? tester
                            : m_evaluator.bind({names[1].text(), Binding::Role::row_value,
                                                arguments[1], mark, tester});
    const std::vector<Row> rows = m_evaluator.rows_of({arguments[1], scope});
    for (std::size_t index = 0; index < std::max<std::size_t>(rows.size(), 1) && --m_budget >= 0;
         ++index) {
      const syntax::Node place = rows.empty() ? loop : rows[index].element;
      std::optional<std::string> name;
      if (!rows.empty()) {
        m_evaluator.choose(mark, rows[index]);
        name = m_evaluator.title_of(rows[index]);
      }
      Level row{.tester = tester};
      walk(loop.field("body"), inner, row, depth + 1);
      add(name == "" ? fmt::format("#{}", index) : name, call, place, row.finish(), level);
    }
    m_evaluator.unchoose(mark);
    return true;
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
    add(name, call, place,
        arguments[1].type() == "func_literal" ? subtests_of(arguments[1], scope, depth)
                                              : Subtests(),
        level);
  }

  static void add(const std::optional<std::string>& name, syntax::Node call, syntax::Node place,
                  Subtests children, Level& level) {
    Declaration subtest{.line = place.line(),
                        .end_line = place.end_line(),
                        .computed = !name,
                        .is_condition = call.field("function").field("field").text() == "When"};
    children.give_to(subtest);
    level.has_computed = level.has_computed || !name;
    if (name) {
      level.note_use(*name, call);
      subtest.key = level.names.next(*name);
      subtest.label = *name == subtest.key ? "" : *name;
    }
    if (name || !subtest.children.empty()) {
      level.found.push_back(std::move(subtest));
    }
  }

  Evaluator& m_evaluator;
  const Binding* m_receiver = nullptr;
  int m_budget = k_max_subtests;
};

}  // namespace

void find_subtests(const Item& function, Evaluator& evaluator, Declaration& test) {
  Subtests found;
  if (may_start_subtests(function.text)) {
    evaluator.enter(function.text);
    const syntax::Document document = evaluator.parse_apart(function);
    found = Walker(evaluator).subtests_of(document.root().first_child(), nullptr, 0);
  }
  found.has_others =
      found.has_others || (found.shown.empty() && helper_may_start_subtests(function, evaluator));
  found.give_to(test);
}

}  // namespace assay::go
