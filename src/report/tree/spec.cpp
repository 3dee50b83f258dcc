#include "report/tree/spec.hpp"

#include <unordered_set>

#include "base/text/regex.hpp"
#include "model/tree/declaration.hpp"
#include "report/tree/words.hpp"

namespace assay {
namespace {

bool has_bad_verdict(const SpecEntry& entry) {
  return entry.status.verdict && is_bad(*entry.status.verdict);
}

/// A subtest that the source shows was named by a string, unless it is a suite's method.
std::string phrase_of(const Node& node) {
  const bool is_as_meant =
      node.parent == nullptr || (node.parent->kind != Kind::group && node.declaration != nullptr &&
                                 !node.label.starts_with("Test"));
  // A condition can bring its own first word.
  static const Regex connective(
      R"((?i)^(when(ever)?|with(out)?|given|after|before|if|unless|while|once|upon|during)([ _\t]|$))");
  if (node.declaration != nullptr && node.declaration->is_condition) {
    return (connective.found_in(node.label) ? "" : "when ") + node.label;
  }
  std::string_view name = node.label;
  if (node.kind == Kind::fuzz && name != "Fuzz") {
    consume(name, "Fuzz");
  }
  return is_as_meant ? node.label : as_words(name);
}

class Builder {
 public:
  Builder(Spec& spec, const Nodes& picked, const Statuses& statuses, const Failures& failures)
      : m_spec(spec),
        m_picked(picked.begin(), picked.end()),
        m_statuses(statuses),
        m_failures(failures) {
    for (const Node* node : picked) {
      while (node != nullptr && m_on_the_way.insert(node).second) {
        node = node->parent;
      }
    }
  }

  /// Benchmarks specify nothing, nor does a group without tests.
  void add(const Node& node, bool is_picked, std::vector<SpecEntry>& siblings) {
    is_picked = is_picked || m_picked.contains(&node);
    if (node.kind == Kind::bench || (!is_picked && !m_on_the_way.contains(&node))) {
      return;
    }
    const auto status = m_statuses.find(&node);
    SpecEntry entry{.node = &node,
                    .title = phrase_of(node),
                    .status = status == m_statuses.end() ? Status() : status->second};
    for (const Node* child : node.children) {
      add(*child, is_picked, entry.children);
    }
    const bool fails_alone =
        is_picked && has_failed(node) && std::ranges::none_of(entry.children, has_bad_verdict);
    if (const auto failure = m_failures.find(node.id); fails_alone && failure != m_failures.end()) {
      entry.failure = failure->second;
    }
    if (node.kind == Kind::fuzz) {
      // A search, which leaves no footprint, does not name the seeds.
      if (node.last && !node.last->partial && node.last->verdict != Verdict::errored &&
          (node.last->footprint != k_no_hash ||
           std::ranges::any_of(node.children,
                               [](const Node* seed) { return seed->last.has_value(); }))) {
        entry.seeds = node.children.size();
      }
      std::erase_if(entry.children, std::not_fn(has_bad_verdict));
      ++m_spec.fuzz_targets;
      count(entry);
    } else if (fails_alone || (entry.children.empty() && node.kind != Kind::group)) {
      count(entry);
    } else if (entry.children.empty()) {
      return;
    }
    siblings.push_back(std::move(entry));
  }

 private:
  void count(const SpecEntry& entry) {
    if (entry.node->kind == Kind::test && top_level_test(*entry.node).kind == Kind::fuzz) {
      return;
    }
    const auto& [verdict, stale] = entry.status;
    const auto& last = entry.node->last;
    if (verdict) {
      m_spec.totals.add({.verdict = *verdict, .flaky = last && last->flaky});
    } else {
      ++m_spec.not_run;
    }
    m_spec.stale += stale ? 1 : 0;
  }

  Spec& m_spec;
  std::unordered_set<const Node*> m_picked;
  std::unordered_set<const Node*> m_on_the_way;
  const Statuses& m_statuses;
  const Failures& m_failures;
};

}  // namespace

void Spec::add(const Nodes& picked, const Statuses& statuses, const Failures& failures) {
  if (!picked.empty()) {
    Builder(*this, picked, statuses, failures).add(picked.front()->root(), false, projects);
  }
}

}  // namespace assay
