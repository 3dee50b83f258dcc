#include "engine/execute/event_router.hpp"

#include "base/overloaded.hpp"

namespace assay {
namespace {

std::vector<TestName> names_by_handle(const Batch& batch) {
  std::vector<TestName> names;
  std::unordered_set<const Node*> seen;
  for (const Node* test : batch.tests) {
    if (const Node& listed = top_level_test(*test); seen.insert(&listed).second) {
      names.push_back({listed.handle, &listed});
    }
  }
  return names;
}

}  // namespace

EventRouter::EventRouter(ProjectJob& job, const TestUnit& unit, const Batch& batch,
                         TestProcess& process)
    : m_job(job),
      m_runner(*unit.runner),
      m_batch(batch),
      m_process(process),
      m_targets{{.node = unit.group}} {
  std::optional<std::vector<TestName>> own = m_runner.names(batch);
  for (TestName& each : own ? std::move(*own) : names_by_handle(batch)) {
    m_names[{each.within, std::move(each.name)}].push_back(each.node);
  }
}

TestRef EventRouter::add(Target target) {
  m_tally.has_repeat = m_tally.has_repeat || target.repeated;
  m_targets.push_back(std::move(target));
  return static_cast<TestRef>(m_targets.size() - 1);
}

const Node* EventRouter::node_of(TestRef ref) const {
  return ref == TestRef::none ? nullptr : m_targets.at(static_cast<std::size_t>(ref)).node;
}

bool EventRouter::is_repeat(TestRef ref) const {
  return ref != TestRef::none && m_targets.at(static_cast<std::size_t>(ref)).repeated;
}

TestRef EventRouter::follow_or_repeat(const Node& node, std::string_view name) {
  return m_named.insert(&node).second ? add({.node = &node}) : add({.repeated = std::string(name)});
}

TestRef EventRouter::test(std::string_view name, TestRef within) {
  if (is_repeat(within)) {
    return add({.repeated = std::string(name)});
  }
  const Node* scope = node_of(within);
  const auto known = m_names.find({scope, std::string(name)});
  if (known == m_names.end() || (within != TestRef::none && scope == nullptr)) {
    return add({});
  }
  std::deque<const Node*>& namesakes = known->second;
  const Node* node = namesakes.front();
  if (namesakes.size() > 1) {
    namesakes.pop_front();
  }
  return node == nullptr ? add({}) : follow_or_repeat(*node, name);
}

TestRef EventRouter::child(TestRef parent, const NodeInfo& info) {
  if (const Node* above = node_of(parent)) {
    return follow_or_repeat(m_job.tree().confirm(*above, info), info.key);
  }
  return is_repeat(parent) ? add({.repeated = info.key}) : add({});
}

ListingReply EventRouter::listed(TestRef group, std::vector<ListedNode> children) {
  const Node* node = node_of(group);
  return node == nullptr ? ListingReply() : m_process.listed(*node, std::move(children));
}

ListingReply EventRouter::listed_more(TestRef group, std::vector<ListedNode> children) {
  const Node* node = node_of(group);
  return node == nullptr ? ListingReply() : m_process.listed_more(*node, std::move(children));
}

void EventRouter::emit(TestEvent event) {
  const auto on_node = [this](TestRef ref, const auto& act) {
    if (const Node* node = node_of(ref)) {
      act(*node);
    }
  };
  const auto on_test = [&](TestRef ref, const auto& act) {
    if (const Node* node = node_of(ref); node != nullptr && node->kind != Kind::group) {
      act(*node);
    }
  };
  TestProcess& process = m_process;
  std::visit(
      Overloaded{
          [&](event::Started& started) {
            on_test(started.test, [&](const Node& test) { start(test); });
          },
          [&](event::Paused& paused) {
            on_test(paused.test, [&](const Node& test) { process.paused(test); });
          },
          [&](event::Resumed& resumed) {
            on_test(resumed.test,
                    [&](const Node& test) { process.resumed(test, resumed.starts_over); });
          },
          [&](event::Output& output) { process.output(node_of(output.test), output.bytes); },
          [&](event::Ended& ended) { end(ended.test, std::move(ended.result)); },
          [&](event::GroupFailed& failed) {
            on_node(failed.group, [&](const Node& group) {
              process.fail_group(group, std::move(failed.result));
            });
          },
          [&](event::ListingEnded& ended) {
            on_node(ended.group, [&](const Node& group) { process.end_listing(group, ended); });
          },
          [&](event::Adopted& adopted) {
            on_test(adopted.test, [&](const Node& test) { process.adopt(test); });
          },
          [&](event::Withdrawn& withdrawn) {
            Nodes tests;
            for (const TestRef ref : withdrawn.tests) {
              on_test(ref, [&](const Node& test) { tests.push_back(&test); });
            }
            m_job.due().withdraw(tests);
          },
          [&](event::TimeLimit& limit) {
            on_node(limit.test, [&](const Node& node) { process.limit(node, limit.limit); });
          },
          [&](event::ProcessLimit& limit) { process.limit_process(limit.limit); },
          [&](event::Waiting& waiting) { process.set_waiting(waiting.is_waiting); },
          [&](event::RanIn& ran) { m_job.record_editor(*node_of(TestRef::group), ran.editor); },
          [&](event::Debuggable& debuggable) { process.offer(debuggable.target); }},
      event);
}

void EventRouter::start(const Node& test) {
  if (test.parent->kind == Kind::group) {
    m_started.insert(&test);
  }
  m_process.started(test);
}

void EventRouter::end(TestRef ref, TestResult result) {
  const bool fails = result.verdict == Verdict::failed;
  m_tally.has_failure = m_tally.has_failure || fails;
  const Node* node = node_of(ref);
  if (node == nullptr) {
    if (fails && is_repeat(ref)) {
      m_tally.failed_repeat = m_targets.at(static_cast<std::size_t>(ref)).repeated.value_or("");
    }
  } else if (node->kind == Kind::group) {
    end_group(*node, std::move(result));
  } else {
    if (fails) {
      m_with_failed_child.insert(node->parent);
    }
    m_process.ended(*node, std::move(result));
  }
}

void EventRouter::end_group(const Node& group, TestResult result) {
  if (result.verdict != Verdict::passed && result.message.empty()) {
    m_runner.explain(group, result);
  }
  auto [unreached, own] =
      verdicts_of_group(std::move(result), m_with_failed_child.contains(&group));
  for (const Node* test : m_batch.tests) {
    if (unreached && test->is_within(group) && !m_started.contains(&top_level_test(*test))) {
      m_process.ended(*test, *unreached);
    }
  }
  if (own) {
    m_process.fail_group(group, std::move(*own));
  }
}

}  // namespace assay
