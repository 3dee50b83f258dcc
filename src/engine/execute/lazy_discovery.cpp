#include "engine/execute/lazy_discovery.hpp"

#include <algorithm>

#include "model/tree/matching.hpp"

namespace assay {
namespace {

void add_with_parents(const Node* group, std::unordered_set<const Node*>& groups) {
  while (group != nullptr && groups.insert(group).second) {
    group = group->parent;
  }
}

const Node* child_in(const Tree& tree, const Node& parent, const NodeInfo& info) {
  return tree.find(child_id(parent.id, info.key, info.occurrence));
}

}  // namespace

LazyDiscovery::Round::Round(Batch& batch)
    : batch(batch), asked(batch.tests.begin(), batch.tests.end()) {
  for (const Node* test : batch.tests) {
    add_with_parents(test->parent, groups);
  }
  for (const Node* group : batch.unlisted) {
    add_with_parents(group, groups);
  }
}

LazyDiscovery::LazyDiscovery(ProjectJob& job, const TestUnit& unit, ResultMerger& merger)
    : m_job(job),
      m_merger(merger),
      m_top(*unit.group),
      m_groups(unit.unlisted),
      m_unlisted(m_groups.begin(), m_groups.end()) {}

Nodes LazyDiscovery::unlisted() const {
  Nodes groups = m_groups;
  std::erase_if(groups, [&](const Node* group) { return !m_unlisted.contains(group); });
  return groups;
}

ListingReply LazyDiscovery::take(Round& round, const Node& group,
                                 std::vector<ListedNode> children) {
  number_occurrences(children, group.declaration);
  if (round.groups.contains(&group) && m_unlisted.erase(&group) > 0) {
    admit(round, group, children);
  }
  ListingReply listed;
  place(round, &group, children, listed);
  return listed;
}

void LazyDiscovery::admit(Round& round, const Node& group,
                          const std::vector<ListedNode>& children) {
  ++m_progress;
  m_job.tree().confirm_only(group, children);
  bool holds_unlisted = false;
  for (const auto& [report, own_children] : children) {
    if (report.kind != Kind::group || own_children) {
      continue;
    }
    holds_unlisted = true;
    await_listing(round, *child_in(m_job.tree(), group, report));
  }
  // The root's other files may yet be listed by another unit.
  if (!holds_unlisted && (group.parent != nullptr || !children.empty())) {
    add_selected(round, group);
  }
}

void LazyDiscovery::await_listing(Round& round, const Node& group) {
  if (m_job.due().may_select(group)) {
    m_groups.push_back(&group);
    m_unlisted.insert(&group);
    round.batch.unlisted.push_back(&group);
    round.groups.insert(&group);
  }
}

void LazyDiscovery::add_selected(Round& round, const Node& scope) {
  for (const Node* test : m_job.due().select_in(scope)) {
    if (!m_merger.is_wanted(*test)) {
      m_merger.add(*test);
      round.batch.tests.push_back(test);
      round.asked.insert(test);
      add_with_parents(test->parent, round.groups);
    }
  }
}

ListingReply LazyDiscovery::take_more(Round& round, const Node& group,
                                      std::vector<ListedNode> children) {
  m_opened.insert(&group);
  for (auto& [report, own_children] : children) {
    const Node& node = m_job.tree().confirm(group, report);
    if (own_children) {
      number_occurrences(*own_children, node.declaration);
    }
    if (!m_admitted.insert(&node).second) {
      continue;
    }
    ++m_progress;
    if (own_children && !own_children->empty()) {
      m_job.tree().confirm_only(node, *own_children);
    }
    if (report.kind == Kind::group && !own_children) {
      await_listing(round, node);
    } else {
      add_selected(round, node);
    }
  }
  ListingReply listed;
  place(round, &group, children, listed);
  return listed;
}

void LazyDiscovery::end_listing(const Node& group, const event::ListingEnded& end) {
  if (m_unlisted.erase(&group) == 0) {
    return;
  }
  ++m_progress;
  if (end.obstacle) {
    for (const Node* child : end.missing) {
      m_job.due().take_problem(*child, *end.obstacle);
    }
    return;
  }
  const std::unordered_set<const Node*> missing(end.missing.begin(), end.missing.end());
  m_job.tree().close_account(group, [&](const Node& child) {
    return end.is_complete ? !m_admitted.contains(&child) : missing.contains(&child);
  });
  for (const Node* child : &group == &m_top ? std::vector<Node*>() : group.children) {
    if (!child->confirmed) {
      m_job.due().select_in(*child);
    }
  }
}

/// For a group of which only some parts were listed.
void LazyDiscovery::abandon(const Node& group, TestResult result) {
  event::ListingEnded end{.obstacle = TestResult::errored(Reason::not_run, result.message)};
  std::ranges::copy_if(group.children, std::back_inserter(end.missing), [&](const Node* child) {
    return !m_admitted.contains(child) && (child->confirmed || &group != &m_top) &&
           m_job.due().may_select(*child);
  });
  end_listing(group, end);
  m_merger.take(group, std::move(result));
}

void LazyDiscovery::place(const Round& round, const Node* parent,
                          const std::vector<ListedNode>& children, ListingReply& listed) const {
  for (const auto& [report, own_children] : children) {
    const Node* node = parent == nullptr ? nullptr : child_in(m_job.tree(), *parent, report);
    const bool is_wanted = report.kind == Kind::group
                               ? !own_children && round.groups.contains(node)
                               : round.groups.contains(node) ||
                                     (round.asked.contains(node) && !m_merger.is_done(*node));
    if (is_wanted) {
      listed.wanted.push_back(listed.nodes.size());
    }
    listed.nodes.push_back(node);
    if (own_children) {
      place(round, node, *own_children, listed);
    }
  }
}

void LazyDiscovery::adopt(Round& round, const Node& test) {
  if (!m_merger.is_wanted(test)) {
    m_merger.add(test);
    round.asked.insert(&test);
  }
}

void LazyDiscovery::take_failure(const Node& group, TestResult result) {
  if (m_opened.contains(&group) && &group != &m_top) {
    abandon(group, std::move(result));
  } else if (!m_opened.contains(&group) && m_unlisted.erase(&group) > 0) {
    ++m_progress;
    m_job.due().take_problem(group, std::move(result));
  } else {
    m_merger.take(group, std::move(result));
  }
}

void LazyDiscovery::give_up(const Nodes& groups, const std::string& why) {
  for (const Node* group : groups) {
    if (m_unlisted.contains(group) && m_opened.contains(group)) {
      abandon(*group, TestResult::errored(Reason::not_run, why));
    } else if (m_unlisted.contains(group)) {
      take_failure(*group, TestResult::errored(Reason::not_run, why));
    }
  }
}

bool LazyDiscovery::refuse(const std::string& why) {
  const Nodes groups = unlisted();
  for (const Node* group : groups) {
    m_job.due().take_problem(*group, Refusal{why});
  }
  m_unlisted.clear();
  return !groups.empty();
}

}  // namespace assay
