#include "engine/execute/result_merger.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "model/run/picking.hpp"
#include "model/run/sanitizers.hpp"
#include "model/tree/subtests.hpp"

namespace assay {
namespace {

bool is_failure(const TestResult& result) {
  return is_bad(result.verdict) && result.reason != Reason::not_run;
}

/// Some sanitizers go on after a report, which may then lie in the middle that an excerpt lacks.
bool is_proven_by_sanitizer(const TestResult& result) {
  constexpr std::size_t k_overlap = 256;
  bool is_found = has_sanitizer_report(result.output);
  if (!is_found && !result.output_file.empty()) {
    std::string text;
    static_cast<void>(read_pieces(result.output_file, [&](std::string_view piece) {
      text.erase(0, text.size() - std::min(text.size(), k_overlap)).append(piece);
      is_found = has_sanitizer_report(text);
      return !is_found;
    }));
  }
  return is_found;
}

/// A retry can only improve on a failure by passing.
TestResult after_retry(TestResult earlier, TestResult latest) {
  if (latest.verdict != Verdict::passed && !is_failure(latest)) {
    return earlier;
  }
  if (latest.verdict == Verdict::passed) {
    const TestResult& first =
        earlier.earlier_failures.empty() ? earlier : earlier.earlier_failures.front();
    latest.flaky = true;
    latest.message = first.message;
    latest.location = first.location;
  }
  std::vector<TestResult> failures = std::exchange(earlier.earlier_failures, {});
  failures.push_back(std::move(earlier));
  std::ranges::move(latest.earlier_failures, std::back_inserter(failures));
  latest.earlier_failures = std::move(failures);
  return latest;
}

}  // namespace

ResultMerger::ResultMerger(ProjectJob& job, const TestUnit& unit, bool wants_everything,
                           const ResultSink& publish)
    : m_job(job),
      m_runner(*unit.runner),
      m_publish(publish),
      m_tests(unit.tests),
      m_wants_everything(wants_everything),
      m_last_round(job.context().retries_for(unit)) {
  for (const Node* test : unit.tests) {
    owe(*test);
    if (job.due().is_searched(*test)) {
      m_searched.insert(test);
      m_parents.insert(test);
    } else {
      m_planned.insert(test);
    }
  }
  for (const Node* test : job.due().picks().named) {
    if (!unit.tests.empty() && test->parent->kind != Kind::group && is_wanted(*test)) {
      for (const Node* above = test; above->kind != Kind::group; above = above->parent) {
        m_entries.try_emplace(above);
      }
      m_entries[test].owed = true;
    }
  }
}

void ResultMerger::add(const Node& test) {
  m_tests.push_back(&test);
  m_planned.insert(&test);
  owe(test);
}

void ResultMerger::owe(const Node& test) {
  m_entries[&test].owed = true;
  for (const Node* above = test.parent; above->kind != Kind::group; above = above->parent) {
    m_parents.insert(above);
    m_entries.try_emplace(above);
  }
}

const ResultMerger::Entry* ResultMerger::find(const Node& node) const {
  const auto entry = m_entries.find(&node);
  return entry == m_entries.end() ? nullptr : &entry->second;
}

bool ResultMerger::is_wanted(const Node& node) const {
  return node.kind != Kind::group &&
         (m_wants_everything || m_planned.contains(&node) || is_wanted(*node.parent));
}

bool ResultMerger::is_done(const Node& node) const {
  const Entry* entry = find(node);
  return entry != nullptr && entry->done_in_round;
}

bool ResultMerger::is_fatal(const Node& node) const {
  const Entry* entry = find(node);
  return entry != nullptr && entry->fatal;
}

bool ResultMerger::has_started(const Node& node) const {
  const Entry* entry = find(node);
  return entry != nullptr && entry->started;
}

bool ResultMerger::has_failed(const Node& node) const {
  const Entry* entry = find(node);
  return entry != nullptr && entry->failed;
}

bool ResultMerger::has_failed_child(const Node& node) const {
  return std::ranges::any_of(node.children, [&](const Node* child) { return has_failed(*child); });
}

bool ResultMerger::is_half_done(const Node& test) const {
  return has_started(test) && std::ranges::any_of(test.children, [&](const Node* child) {
           return is_done(*child) || is_half_done(*child);
         });
}

void ResultMerger::add_fatal_below(const Node& test, Nodes& fatal) const {
  if (!has_started(test)) {
    return;
  }
  for (const Node* child : test.children) {
    if (!is_done(*child)) {
      add_fatal_below(*child, fatal);
    } else if (is_fatal(*child)) {
      fatal.push_back(child);
    }
  }
}

bool ResultMerger::is_found(const Node& test) const {
  const std::optional<Regex>& grep = m_job.context().selection.grep;
  const Node* above = test.parent;
  while (above != nullptr && !m_searched.contains(above)) {
    above = above->parent;
  }
  return above != nullptr && grep && grep->found_in(grep_text(test));
}

void ResultMerger::note_start(const Node& test) {
  if (!m_searched.empty() && !is_wanted(test) && is_found(test)) {
    m_planned.insert(&test);
    owe(test);
  }
  if (skips_subtest(m_job.context().selection, test)) {
    m_job.warn(
        fmt::format("--skip matches a subtest of {} that has run all the same: its name was "
                    "not known yet, or its framework cannot leave it out",
                    top_level_test(test).label));
  }
  Entry& entry = m_entries[&test];
  m_first_started = m_first_started == nullptr ? &test : m_first_started;
  if (!std::exchange(entry.started, true)) {
    entry.followed_others = &top_level_test(test) != m_first_started;
  }
  entry.owed = is_wanted(test);
}

void ResultMerger::take(const Node& node, TestResult result) {
  // Even from a test that has its result and only ran again for a later one's sake.
  if (!is_last_round() && is_bad(result.verdict) && is_proven_by_sanitizer(result)) {
    for (const Node* above = &node; above->kind != Kind::group; above = above->parent) {
      m_beyond_retry.insert(above);
    }
  }
  if (is_done(node)) {
    return;
  }
  if (result.verdict != Verdict::passed) {
    m_runner.explain(node, result);
  }
  if (node.kind == Kind::group) {
    m_group_errors.emplace_back(&node, std::move(result));
  } else if (is_wanted(node)) {
    conclude(node, std::move(result));
  } else if (m_searched.contains(&node)) {
    end_search(node, std::move(result));
  } else if (m_parents.contains(&node)) {
    take_partial(node, std::move(result));
  } else if (is_bad(result.verdict)) {
    for (const Node* above = node.parent; above != nullptr; above = above->parent) {
      m_tainted.insert(above);
    }
  }
}

/// One that held no match has a result only if something went wrong in it.
void ResultMerger::end_search(const Node& test, TestResult result) {
  ++m_progress;
  m_entries[&test].done_in_round = m_round;
  const auto holds_match = [&](const Node* child) {
    return m_planned.contains(child) || m_parents.contains(child);
  };
  if (is_bad(result.verdict) || std::ranges::any_of(test.children, holds_match)) {
    take_partial(test, std::move(result));
  }
}

bool ResultMerger::widen_from(const Node& subtest) {
  if (!m_job.context().selection.failed || !starts_children(*subtest.parent) ||
      has_started(subtest) || is_done(subtest)) {
    return false;
  }
  const Node* gone = &subtest;
  while (starts_children(*gone->parent->parent) && !has_started(*gone->parent)) {
    gone = gone->parent;
  }
  if (gone->declaration != nullptr || !has_started(*gone->parent)) {
    return false;
  }
  m_entries[&subtest] = {.done_in_round = m_round};
  m_job.due().withdraw({gone, &subtest});
  if (std::ranges::count(m_widened, gone->parent) == 0) {
    m_widened.push_back(gone->parent);
  }
  return true;
}

Nodes ResultMerger::take_widened() {
  for (const Node* parent : m_widened) {
    m_parents.erase(parent);
    m_entries[parent].pending.reset();
    add(*parent);
  }
  return std::exchange(m_widened, {});
}

void ResultMerger::take_silence(const Node& test, std::string why) {
  for (const Node* above = test.parent; m_parents.contains(above); above = above->parent) {
    if (const auto& parent = m_entries[above].pending;
        parent && parent->verdict == Verdict::skipped) {
      conclude(test, {.verdict = Verdict::skipped, .message = parent->message});
      return;
    }
  }
  if (widen_from(test)) {
    return;
  }
  if (m_job.due().is_optional(test) && !has_started(test)) {
    m_entries[&test].done_in_round = m_round;
    m_job.results().defer_error(test, TestResult::errored(Reason::not_run, std::move(why)));
  } else {
    take(test, TestResult::errored(Reason::not_run, std::move(why)));
  }
}

void ResultMerger::conclude(const Node& test, TestResult result) {
  if ((result.verdict == Verdict::passed && !has_failed_child(test)) ||
      (is_failure(result) && m_runner.traits().renews_children)) {
    m_job.tree().retract_children(test, [&](const Node& child) {
      const bool is_skipped =
          find(child) == nullptr && skips_subtest(m_job.context().selection, child);
      result.partial = result.partial || is_skipped;
      return find(child) == nullptr && !is_skipped;
    });
  }
  conclude_below(test,
                 result.cancelled
                     ? result
                     : TestResult::errored(Reason::not_run,
                                           fmt::format("{} ended without running it", test.label)));
  // A process that left out the child that crashed reports its parent as passing.
  if (has_failed_child(test) && !is_failure(result)) {
    result = {.verdict = Verdict::failed,
              .duration = result.duration,
              .output = std::move(result.output)};
  }
  Entry& entry = m_entries[&test];
  if (entry.pending) {
    result = after_retry(std::move(*entry.pending), std::move(result));
    result.passed_apart = result.flaky && entry.followed_others;
  }
  ++m_progress;
  entry.done_in_round = m_round;
  entry.failed = is_failure(result);
  entry.fatal =
      (entry.failed && result.verdict == Verdict::errored) ||
      std::ranges::any_of(test.children, [&](const Node* child) { return is_fatal(*child); });

  entry.pending.reset();
  if (is_bad(result.verdict) && !is_last_round() && !m_beyond_retry.contains(&test)) {
    entry.pending = std::move(result);
  } else {
    // Without their parent, its children get no retry.
    for (const Node* child : test.children) {
      publish_pending(*child);
    }
    m_publish(test, std::move(result));
  }
}

void ResultMerger::conclude_below(const Node& test, const TestResult& result) {
  for (const Node* child : Nodes(test.children.begin(), test.children.end())) {
    if (is_done(*child)) {
      continue;
    }
    if (const Entry* entry = find(*child); entry != nullptr && entry->owed) {
      conclude(*child, result);
    } else {
      conclude_below(*child, result);
    }
  }
}

void ResultMerger::take_partial(const Node& parent, TestResult result) {
  std::optional<TestResult>& pending = m_entries[&parent].pending;
  if (!pending || result.verdict > pending->verdict) {
    result.partial = true;
    pending = std::move(result);
  }
}

Nodes ResultMerger::retry() {
  if (is_last_round()) {
    return {};
  }
  ++m_round;
  Nodes tests;
  for (const auto& [node, entry] : m_entries) {
    if (entry.pending && is_wanted(*node) && !is_wanted(*node->parent)) {
      tests.push_back(node);
    }
  }
  std::ranges::sort(tests, {}, &Node::id);
  for (const Node* test : tests) {
    for_each_node(*test, [&](const Node& node) {
      if (const auto entry = m_entries.find(&node);
          entry != m_entries.end() && entry->second.pending) {
        entry->second.done_in_round.reset();
      }
    });
    for (const Node* above = test->parent; m_parents.contains(above); above = above->parent) {
      if (!m_beyond_retry.contains(above)) {
        m_entries[above].pending.reset();
      }
    }
  }
  return tests;
}

void ResultMerger::close(const TestResult& otherwise) {
  m_last_round = m_round;
  for (const Node* test : m_tests) {
    if (!is_done(*test)) {
      conclude(*test, otherwise);
    }
  }
  for (const auto& [node, entry] : m_entries) {
    if (node->parent->kind == Kind::group) {
      publish_pending(*node);
    }
  }
  for (auto& [group, result] : m_group_errors) {
    m_publish(*group, std::move(result));
  }
}

void ResultMerger::publish_pending(const Node& node) {
  for (const Node* child : node.children) {
    publish_pending(*child);
  }
  const auto found = m_entries.find(&node);
  if (found == m_entries.end()) {
    return;
  }
  Entry& entry = found->second;
  if (m_parents.contains(&node)) {
    if (has_failed_child(node)) {
      take_partial(node, {.verdict = Verdict::failed});
    } else if (entry.pending && entry.pending->verdict == Verdict::failed &&
               entry.pending->message.empty() && m_tainted.contains(&node)) {
      entry.pending.reset();
    }
    entry.failed = entry.pending && is_failure(*entry.pending);
  }
  if (entry.pending) {
    m_publish(node, std::move(*entry.pending));
    entry.pending.reset();
  }
}

}  // namespace assay
