// Which of a project's tests are due.
#include <algorithm>

#include "engine/ci/shard_assignment.hpp"
#include "engine/run/project_job.hpp"

namespace assay {
namespace {

std::string why_unlisted(const Node& test) {
  return fmt::format(
      "the runner does not have this test: is it behind a condition, or is {} left out by the "
      "configuration?",
      test.location.file);
}

}  // namespace

bool takes_part(const LoadedProject& loaded, const Selection& selection, const Picks& picks) {
  // Only where the sources show every test can a shard know that it has none.
  const auto is_own = [&](const Node* node) {
    return !loaded.shard_assignment || !loaded.adapter->scan_is_complete() ||
           loaded.shard_assignment->has(*node);
  };
  if (const auto tests = runnable(picks.nodes, selection.purpose); !tests.empty()) {
    return std::ranges::any_of(tests, is_own, &Pick::node);
  }
  if (is_staged(selection.purpose)) {
    return selection.purpose == Purpose::bench && loaded.project.hides_benchmarks &&
           !selection.failed;
  }
  const bool is_selected_whole =
      !picks.nodes.empty() && picks.nodes.front().node == &loaded.tree->root();
  return loaded.project.has_tests &&
         (is_selected_whole || (!loaded.adapter->scan_is_complete() && !selection.failed)) &&
         is_own(&loaded.tree->root());
}

void ProjectJob::explain(const Nodes& tests) {
  if (!m_affected_tests) {
    return;
  }
  for (const Node* test : tests) {
    if (m_explained.insert(test).second) {
      const auto known = m_affected_tests->chosen.find(test->id);
      m_context.observer.on_choice(
          *test, known == m_affected_tests->chosen.end() ? AffectedReason() : known->second);
    }
  }
}

bool ProjectJob::has_left_any() const {
  return has_spared() || (m_loaded.shard_assignment && m_loaded.shard_assignment->has_left_any());
}

Strings ProjectJob::concluded() const {
  Strings ids;
  std::ranges::transform(m_due, std::back_inserter(ids), &Node::id);
  return ids;
}

void ProjectJob::discovered(const std::vector<ListedNode>& tests) {
  tree().confirm_only(root(), tests);
  save_tree();
  if (m_loaded.shard_assignment && !adapter().scan_is_complete()) {
    m_loaded.shard_assignment->assign_listed(
        assay::runnable(select(m_context.selection, tree(), project().name).nodes));
  }
}

bool ProjectJob::is_in_share(const Node& test) const {
  return !m_loaded.shard_assignment || m_loaded.shard_assignment->has(test);
}

std::vector<Pick> ProjectJob::runnable(const std::vector<Pick>& picks) const {
  std::vector<Pick> tests = assay::runnable(picks, m_context.purpose());
  std::erase_if(tests, [&](const Pick& pick) { return !is_in_share(*pick.node); });
  return tests;
}

Nodes ProjectJob::preview() const {
  Nodes tests;
  std::ranges::transform(runnable(select(m_selection, tree(), project().name).nodes),
                         std::back_inserter(tests), &Pick::node);
  return tests;
}

Picks ProjectJob::pick_in(const Node& scope) {
  Picks found = select(m_selection, tree(), project().name, &scope);
  if (m_reruns_failures) {
    found.named.clear();
    found.matched_selectors.clear();
    for (Pick& pick : found.nodes) {
      pick.intent = Intent::matched;
    }
  }
  m_picked.insert(&scope);
  Picks& all = m_picks ? *m_picks : m_picks.emplace();
  std::ranges::copy(found.nodes, std::back_inserter(all.nodes));
  std::ranges::copy(found.named, std::back_inserter(all.named));
  std::ranges::copy(found.matched_selectors, std::back_inserter(all.matched_selectors));
  return found;
}

const Picks& ProjectJob::picks() {
  if (!m_picks) {
    mark_due(root());
  }
  return *m_picks;  // NOLINT(bugprone-unchecked-optional-access): `mark_due` has picked.
}

void ProjectJob::mark_due(const Node& scope) {
  for (const Node* above = &scope; above != nullptr; above = above->parent) {
    if (m_picked.contains(above)) {
      return;
    }
  }
  const Picks found = pick_in(scope);
  if (!only_discovers()) {
    std::ranges::transform(runnable(found.nodes), std::back_inserter(m_due), &Pick::node);
  }
}

bool ProjectJob::may_select(const Node& group) const {
  return assay::may_select(m_selection, *m_loaded.tree, project().name, group) &&
         (!m_loaded.shard_assignment || m_loaded.shard_assignment->reaches(group));
}

bool ProjectJob::may_match_names() const {
  if (!m_selection.grep ||
      !select({.grep = m_selection.grep}, tree(), project().name).nodes.empty()) {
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

Nodes ProjectJob::selected(const std::function<std::string(const Node&)>& why_absent) {
  m_due.clear();
  return take_due(m_picked.contains(&root()) ? picks() : pick_in(root()), why_absent);
}

Nodes ProjectJob::selected_in(const Node& group) {
  const Picks found = pick_in(group);
  return only_discovers() ? Nodes() : take_due(found, why_unlisted);
}

void ProjectJob::leave_out_the_rest() {
  m_lists_as_it_goes = true;
  if (!m_picks) {
    m_picks.emplace();
  }
  if (!m_refusals.empty() || m_picked.contains(&root()) || m_context.is_stopping()) {
    return;
  }
  for (const Node* child : root().children) {
    if (!child->confirmed) {
      selected_in(*child);
    }
  }
}

void ProjectJob::cancel(const Node& group) {
  mark_due(group);
}

void ProjectJob::refuse(const Node& scope, std::string why) {
  if (m_context.is_stopping()) {
    cancel(scope);
    return;
  }
  if (!m_picks) {
    m_picks.emplace();
  }
  m_refusals.emplace_back(&scope, std::move(why));
}

Strings ProjectJob::refusals() const {
  Strings reasons;
  for (const auto& [scope, why] : m_refusals) {
    reasons.push_back(why);
  }
  return reasons;
}

void ProjectJob::publish_refusals() {
  for (const auto& [scope, why] : m_refusals) {
    const TestResult result = TestResult::errored(Reason::build, why);
    m_due.clear();
    mark_due(*scope);
    for (const Node* test : m_due.empty() ? Nodes{scope} : m_due) {
      publish(*test, result);
    }
  }
}

Nodes ProjectJob::take_due(const Picks& picks,
                           const std::function<std::string(const Node&)>& why_absent) {
  const auto absent = [&](const Node& test) {
    return TestResult::errored(Reason::not_run, why_absent(top_level_test(test)));
  };
  Nodes tests;
  for (const auto& [test, intent] : runnable(picks.nodes)) {
    if (top_level_test(*test).confirmed) {
      tests.push_back(test);
      if (intent == Intent::matched && !test->confirmed) {
        m_optional.insert(test);
      }
    } else if (intent == Intent::named) {
      publish(*test, absent(*test));
    } else if (intent == Intent::matched) {
      defer_error(*test, absent(*test));
    } else if (m_absence.empty()) {
      m_absence = fmt::format("{}: {}", test->label, absent(*test).message);
    }
  }
  for (const Node* test : picks.named) {
    if (!top_level_test(*test).confirmed && is_in_share(*test)) {
      publish(*test, absent(*test));
    }
  }
  explain(tests);
  m_due.insert(m_due.end(), tests.begin(), tests.end());
  return tests;
}

}  // namespace assay
