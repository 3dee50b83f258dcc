#include "engine/run/due_tests.hpp"

#include <algorithm>

#include "engine/affected/assessment.hpp"
#include "engine/ci/shard_assignment.hpp"
#include "model/run/picking.hpp"

namespace assay {
namespace {

std::string why_unlisted(const Node& test) {
  return fmt::format(
      "the runner does not have this test: is it behind a condition, or is {} left out by the "
      "configuration?",
      test.location.file);
}

}  // namespace

DueTests::DueTests(RunContext& context, LoadedProject& loaded, ResultPublisher& results,
                   std::optional<AffectedTests> affected)
    : m_context(context),
      m_loaded(loaded),
      m_results(results),
      m_selection(context.selection),
      m_affected(std::move(affected)),
      m_why_absent(why_unlisted) {
  // Discovery replaces provisional nodes, and their results with them. Their ids still work.
  if (context.selection.failed) {
    m_selection = {.purpose = context.purpose()};
    for (const Pick& pick : select(context.selection).nodes) {
      m_selection.selectors.push_back({.text = pick.node->id});
    }
  }
  if (m_affected) {
    append(m_selection.excluded, m_affected->spared);
  }
}

Task<bool> DueTests::is_needed(const InputRecord& inputs) {
  const auto& changes = m_context.git_changes;
  if (!changes || m_affected) {
    co_return true;
  }
  AffectedTests affected;
  co_await offload([&] {
    affected = assess(m_context.survey, m_loaded, m_selection, m_context.options, *changes, inputs);
  });
  append(m_selection.excluded, affected.spared);
  co_return m_affected.emplace(std::move(affected)).takes_part();
}

void DueTests::choose_after_all(const Choices& choices) {
  if (!m_affected || choices.empty()) {
    return;
  }
  // The spared are the last of them.
  m_selection.excluded.resize(m_selection.excluded.size() - m_affected->spared.size());
  assay::choose_after_all(*m_affected, *m_loaded.tree, choices);
  append(m_selection.excluded, m_affected->spared);
}

Task<> DueTests::take_build(const BuildRecord& build, bool is_incomplete) {
  if (m_affected && !m_affected->pending.empty()) {
    const AffectedTests& affected = *m_affected;
    Choices choices;
    if (is_incomplete) {
      for (const auto& [id, product] : affected.pending) {
        choices[id].type = AffectedReason::Type::rebuilt;
      }
    } else {
      co_await offload(
          [&] { choices = affected_by_build(m_context.survey, m_loaded, affected, build); });
    }
    choose_after_all(choices);
  }
}

void DueTests::take_products(const std::vector<std::pair<const Node*, Hash>>& products) {
  if (!m_affected) {
    return;
  }
  std::unordered_map<std::string, Hash> now;
  for (const auto& [test, product] : products) {
    now[test->id] = product;
  }
  Choices rebuilt;
  for (const auto& [id, earlier] : m_affected->pending) {
    if (earlier != k_no_hash && earlier != (now.contains(id) ? now[id] : now[root().id])) {
      rebuilt[id].type = AffectedReason::Type::rebuilt;
    }
  }
  choose_after_all(rebuilt);
  Strings unchanged;
  bool has_any_changed = false;
  for (const auto& [test, product] : products) {
    const auto earlier = m_affected->products.find(test->id);
    if (earlier == m_affected->products.end()) {
      continue;
    }
    if (earlier->second == product) {
      unchanged.push_back(test->id);
    } else {
      has_any_changed = true;
    }
  }
  // A source that went into no program may be one that tests read.
  if (has_any_changed) {
    append(m_affected->spared, unchanged);
    append(m_selection.excluded, unchanged);
  }
}

void DueTests::share_listed() {
  if (m_loaded.shard_assignment && !m_loaded.ecosystem->scan_is_complete) {
    m_loaded.shard_assignment->assign_listed(assay::runnable(select(m_context.selection).nodes));
  }
}

Picks DueTests::select(const Selection& selection, const Node* scope) const {
  return assay::select(selection, *m_loaded.tree, m_loaded.project.name, scope);
}

std::optional<Selection> DueTests::selection_for(const Node& scope) const {
  if (!m_exclusions) {
    m_exclusions.emplace(m_selection.excluded);
  }
  return m_exclusions->narrow(m_selection, scope.kind == Kind::group ? scope : *scope.parent);
}

bool DueTests::is_in_share(const Node& test) const {
  return !m_loaded.shard_assignment || m_loaded.shard_assignment->has(test);
}

std::vector<Pick> DueTests::runnable(const std::vector<Pick>& picks) const {
  std::vector<Pick> tests = assay::runnable(picks, m_context.purpose());
  std::erase_if(tests, [&](const Pick& pick) { return !is_in_share(*pick.node); });
  return tests;
}

Nodes DueTests::tests_of(const Selection& selection) const {
  Nodes tests;
  std::ranges::transform(runnable(select(selection).nodes), std::back_inserter(tests), &Pick::node);
  return tests;
}

Nodes DueTests::preview() const {
  return tests_of(m_selection);
}

bool DueTests::takes_all() const {
  const RunOptions& options = m_context.options;
  if (options.affected || options.is_watching || options.only_discover ||
      m_loaded.shard_assignment || m_context.selection.failed) {
    return false;
  }
  const std::vector<Pick> picks = select(m_selection).nodes;
  return !picks.empty() && picks.front().node == &root();
}

std::optional<Nodes> DueTests::narrowed_to() const {
  const Selection& selection = m_context.selection;
  const Picks picks = select(selection);
  // What has changed, and so what is affected, only shows in the products of a whole build.
  if (m_context.options.affected || m_loaded.shard_assignment || selection.sifts() ||
      picks.nodes.empty() || picks.nodes.front().node == &root() ||
      picks.matched_selectors.size() < selection.selectors.size()) {
    return std::nullopt;
  }
  Nodes tests = tests_of(selection);
  // An edit can give a computed name that matches.
  if (selection.grep && !selection.failed) {
    for_each_node(root(), [&](const Node& node) {
      const bool is_listed_test = node.kind == Kind::test && node.parent->kind == Kind::group;
      if (node.declaration == nullptr ? is_listed_test && node.parent != &root()
                                      : node.declaration->covers_children) {
        tests.push_back(&node);
      }
    });
  }
  return tests;
}

bool DueTests::may_select(const Node& group) const {
  const std::optional<Selection> narrowed = selection_for(group);
  return assay::may_select(narrowed ? *narrowed : m_selection, *m_loaded.tree,
                           m_loaded.project.name, group) &&
         (!m_loaded.shard_assignment || m_loaded.shard_assignment->reaches(group));
}

bool DueTests::may_match_names() const {
  if (!m_selection.grep || !select({.grep = m_selection.grep}).nodes.empty()) {
    return true;
  }
  bool may = root().children.empty();
  for_each_node(root(), [&](const Node& node) {
    const bool is_unlisted_file =
        node.declaration != nullptr && node.kind == Kind::group && node.children.empty();
    may = may || is_unlisted_file ||
          (node.declaration != nullptr && !node.declaration->pattern.empty());
  });
  return may;
}

Picks DueTests::resolve(const Node& scope) {
  const std::optional<Selection> narrowed = selection_for(scope);
  Picks found = select(narrowed ? *narrowed : m_selection, &scope);
  if (m_context.selection.failed) {
    found.named.clear();
    found.matched_selectors.clear();
    for (Pick& pick : found.nodes) {
      pick.intent = Intent::matched;
    }
  }
  m_resolved.insert(&scope);
  m_is_untouched = false;
  std::ranges::copy(found.nodes, std::back_inserter(m_picks.nodes));
  std::ranges::copy(found.named, std::back_inserter(m_picks.named));
  std::ranges::copy(found.matched_selectors, std::back_inserter(m_picks.matched_selectors));
  return found;
}

void DueTests::mark_due(const Node& scope) {
  for (const Node* above = &scope; above != nullptr; above = above->parent) {
    if (m_resolved.contains(above)) {
      return;
    }
  }
  const Picks found = resolve(scope);
  if (!m_context.options.only_discover) {
    std::ranges::transform(runnable(found.nodes), std::back_inserter(m_due), &Pick::node);
  }
}

Nodes DueTests::select_in(const Node& group) {
  const Picks found = resolve(group);
  if (m_context.options.only_discover) {
    return {};
  }
  const auto absent = [&](const Node& test) {
    return TestResult::errored(Reason::not_run, m_why_absent(top_level_test(test)));
  };
  Nodes tests;
  for (const auto& [test, intent] : runnable(found.nodes)) {
    if (top_level_test(*test).confirmed) {
      tests.push_back(test);
      if (intent == Intent::searched) {
        m_searched.insert(test);
      }
      if (intent == Intent::searched || (intent == Intent::matched && !test->confirmed)) {
        m_optional.insert(test);
      }
    } else if (intent == Intent::named) {
      m_results.publish(*test, absent(*test));
    } else if (intent == Intent::matched) {
      m_results.defer_error(*test, absent(*test));
    } else if (m_absence.empty()) {
      m_absence = fmt::format("{}: {}", test->label, absent(*test).message);
    }
  }
  for (const Node* test : found.named) {
    if (!top_level_test(*test).confirmed && is_in_share(*test)) {
      m_results.publish(*test, absent(*test));
    }
  }
  explain_choice(tests);
  m_due.insert(m_due.end(), tests.begin(), tests.end());
  return tests;
}

void DueTests::leave_out_the_rest() {
  m_is_untouched = false;
  if (!m_refusals.empty() || m_resolved.contains(&root()) || m_context.is_stopping()) {
    return;
  }
  for (const Node* child : root().children) {
    if (!child->confirmed) {
      select_in(*child);
    }
  }
}

void DueTests::explain_choice(const Nodes& tests) {
  if (!m_affected) {
    return;
  }
  for (const Node* test : tests) {
    if (m_explained.insert(test).second) {
      const auto known = m_affected->chosen.find(test->id);
      m_context.observer.on_choice(
          *test, known == m_affected->chosen.end() ? AffectedReason() : known->second);
    }
  }
}

void DueTests::withdraw(const Nodes& tests) {
  m_optional.insert(tests.begin(), tests.end());
  const std::unordered_set<const Node*> gone(tests.begin(), tests.end());
  std::unordered_set<const Node*> parents;
  for (const Node* test : tests) {
    if (parents.insert(test->parent).second) {
      m_loaded.tree->retract_children(*test->parent,
                                      [&](const Node& child) { return gone.contains(&child); });
    }
  }
}

TestResult DueTests::left_out(const Node& test, std::string why) const {
  const bool is_named =
      std::ranges::any_of(m_picks.named, [&](const Node* named) { return named->is_within(test); });
  return is_named ? TestResult::errored(Reason::not_run, std::move(why))
                  : TestResult{.verdict = Verdict::skipped, .message = std::move(why)};
}

Nodes DueTests::due_within(const Node& scope) const {
  Nodes tests = m_due;
  std::erase_if(tests, [&](const Node* test) { return !test->is_within(scope); });
  return tests;
}

void DueTests::take_problem(const Node& scope, const Problem& problem) {
  if (std::holds_alternative<std::monostate>(problem)) {
    return;
  }
  if (m_context.is_stopping()) {
    mark_due(scope);
  } else if (const auto* refusal = std::get_if<Refusal>(&problem)) {
    m_is_untouched = false;
    m_refusals.emplace_back(&scope, refusal->why);
  } else {
    fail(scope, std::get<TestResult>(problem));
  }
}

/// A program without a listing is taken to have the tests that are selected in its siblings, unless
/// their ids say which sibling is meant.
bool DueTests::would_reach(const Node& program) const {
  const auto is_within_sibling = [&](const Selector& selector) {
    return selector.path.empty() &&
           (project_of(selector.text) != m_loaded.project.name ||
            std::ranges::any_of(root().children, [&](const Node* sibling) {
              return sibling != &program && (selector.text + "::").starts_with(sibling->id + "::");
            }));
  };
  return m_loaded.ecosystem->programs_share_sources && !m_picks.nodes.empty() &&
         (m_selection.selectors.empty() ||
          !std::ranges::all_of(m_selection.selectors, is_within_sibling));
}

void DueTests::fail(const Node& scope, const TestResult& result) {
  mark_due(scope);
  const Nodes tests = due_within(scope);
  explain_choice(tests);
  const bool is_build_failure = &scope == &root() && result.reason == Reason::build;
  m_has_failed_to_build = m_has_failed_to_build || is_build_failure;
  if (is_build_failure && has_spared()) {
    for (const Node* test : tests) {
      m_results.publish_with_known_children(*test, result);
    }
    // The spared cannot run either, but mending the build should not rerun them.
    m_results.publish_through_project(tests_of(m_context.selection), result);
    return;
  }
  // Only a listing shows which tests have a tag.
  const bool may_be_tagged = !m_selection.tags.empty() && may_select(scope);
  const bool is_selected = !tests.empty() || would_reach(scope) || may_be_tagged ||
                           std::ranges::any_of(m_picks.nodes, [&](const Pick& pick) {
                             return scope.is_within(*pick.node) || pick.node->is_within(scope);
                           });
  if (!is_selected) {
    m_results.defer_error(
        scope, result,
        fmt::format("{} could not be searched for tests: {}", scope.label, result.message));
    return;
  }
  // A build fails for each test. After a crash, the tests are bystanders.
  const bool blames_scope = result.reason == Reason::crash || result.reason == Reason::timeout;
  const TestResult bystander = TestResult::errored(Reason::not_run, result.message);
  for (const Node* test : tests) {
    m_results.publish_with_known_children(*test, blames_scope ? bystander : result);
  }
  if (blames_scope || tests.empty()) {
    m_results.publish(scope, result);
  }
}

Strings DueTests::refusals() const {
  Strings reasons;
  for (const auto& [scope, why] : m_refusals) {
    reasons.push_back(why);
  }
  return reasons;
}

void DueTests::publish_refusals() {
  for (const auto& [scope, why] : m_refusals) {
    const TestResult result = TestResult::errored(Reason::build, why);
    mark_due(*scope);
    const Nodes tests = due_within(*scope);
    for (const Node* test : tests) {
      m_results.publish(*test, result);
    }
    if (tests.empty()) {
      m_results.publish(*scope, result);
    }
  }
}

void DueTests::sweep(const TestResult& result) {
  if (m_is_untouched) {
    mark_due(root());
  }
  for (const Node* test : m_due) {
    const bool is_refused = std::ranges::any_of(
        m_refusals, [&](const auto& refusal) { return test->is_within(*refusal.first); });
    if (!is_optional(*test) && !is_refused) {
      m_results.publish(*test, result);
    }
  }
}

bool DueTests::has_left_any() const {
  return has_spared() || (m_loaded.shard_assignment && m_loaded.shard_assignment->has_left_any());
}

Nodes DueTests::named() const {
  Nodes nodes = m_picks.named;
  for (const auto& [node, intent] : m_picks.nodes) {
    if (intent == Intent::named) {
      nodes.push_back(node);
    }
  }
  return nodes;
}

Strings DueTests::ids() const {
  Strings ids;
  std::ranges::transform(m_due, std::back_inserter(ids), &Node::id);
  return ids;
}

}  // namespace assay
