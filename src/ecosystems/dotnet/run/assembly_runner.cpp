#include "ecosystems/dotnet/run/assembly_runner.hpp"

#include <algorithm>
#include <unordered_set>

#include "ecosystems/dotnet/scan/attributes.hpp"

namespace assay::dotnet {
namespace {

constexpr const char* k_why_explicit = "explicit: it runs only when it is asked for";

bool is_declared_explicit(const Node* node) {
  return node != nullptr && (node->description == k_explicit || is_declared_explicit(node->parent));
}

/// The runtime waits in `open` for a debugger to open the other end of these pipes.
bool has_debugger(int process) {
  return std::ranges::any_of(open_files(process), [](const std::string& path) {
    return contains(path, "/clr-debug-pipe-");
  });
}

Task<> hand_to_debugger(Attempt& attempt, std::string type, int process) {
  const DebugTarget target{.configuration = JsonObject()
                                                .text("type", type)
                                                .text("request", "attach")
                                                .text("processId", std::to_string(process))
                                                .json(),
                           .held_process = process};
  co_await attempt.hand_over(target, std::bind_front(has_debugger, process));
}

}  // namespace

AssemblyRunner::AssemblyRunner(Protocol& protocol, Catalog& catalog, const Nodes& selected,
                               const RunOptions& options, std::string debugger)
    : m_protocol(protocol),
      m_catalog(catalog),
      m_options(options),
      m_debugger(std::move(debugger)) {
  std::unordered_set<const Catalog::Entry*> methods;
  std::unordered_set<const Catalog::Entry*> cases;
  for (const Node* node : selected) {
    if (const Catalog::Entry* entry = catalog.find(*node)) {
      m_has_focus = m_has_focus || entry->test->state == TestCase::State::focused;
      m_is_requested = m_is_requested && entry->test->state == TestCase::State::on_request;
      methods.insert(entry->is_computed ? entry->parent : entry);
      cases.insert(entry);
    }
  }
  const bool is_part = cases.size() < catalog.size();
  m_is_requested = m_is_requested && is_part;
  m_recipe = protocol.recipe(
      {.debugs = options.debugging.has_value(), .is_specific = methods.size() == 1 && is_part});
}

std::optional<TestResult> AssemblyRunner::result_without_running(const TestCase& test) const {
  const auto skipped = [](const char* why) {
    return TestResult{.verdict = Verdict::skipped, .message = why};
  };
  if (test.state == TestCase::State::pending) {
    return skipped("pending");
  }
  if (test.state == TestCase::State::on_request && !m_is_requested) {
    return skipped(k_why_explicit);
  }
  if (test.state == TestCase::State::focused && m_options.forbid_focus) {
    return TestResult{.verdict = Verdict::failed,
                      .message = "a focused test is forbidden here: take away its `f`"};
  }
  if (test.state != TestCase::State::focused && m_has_focus && !m_options.forbid_focus) {
    return skipped("another test is focused");
  }
  return std::nullopt;
}

Request AssemblyRunner::request_for(const Batch& batch, Attempt& attempt) const {
  Request request{.everything = batch.everything && m_protocol.has_fixed_cases()};
  std::unordered_set<std::string_view> ids;
  for (const Node* node : batch.tests) {
    const Catalog::Entry* entry = m_catalog.find(*node);
    if (entry == nullptr) {
      continue;
    }
    if (const auto result = result_without_running(*entry->test)) {
      attempt.ended(*node, *result);
    } else if (ids.insert(entry->test->id).second) {
      request.cases.push_back(entry->test);
    }
  }
  if (m_options.debugging) {
    request.hand_over = std::bind_front(hand_to_debugger, std::ref(attempt), m_debugger);
  }
  return request;
}

/// A whole run has its own search for cases, in which rows can come out differently.
void AssemblyRunner::take_silences(const Request& request, const CaseResults& results,
                                   Attempt& attempt) {
  Nodes gone;
  const auto is_heard = [&](const Catalog::Entry* entry) { return results.has_heard_of(*entry); };
  for (const TestCase* test : request.cases) {
    for (const Catalog::Entry* entry : m_catalog.with_id(test->id)) {
      if (is_heard(entry)) {
        continue;
      }
      // TUnit lists these like any other, and then passes over them without a word.
      if (is_declared_explicit(entry->node)) {
        attempt.ended(*entry->node, {.verdict = Verdict::skipped, .message = k_why_explicit});
        continue;
      }
      if (request.everything && m_protocol.filters()) {
        attempt.ended(*entry->node, {.verdict = Verdict::skipped,
                                     .message = "left out by the TestCaseFilter of its settings"});
        continue;
      }
      m_has_seen_changes = true;
      if (request.everything && entry->is_computed &&
          std::ranges::any_of(entry->parent->children, is_heard)) {
        gone.push_back(entry->node);
      }
    }
  }
  attempt.withdraw(gone);
}

Task<Ending> AssemblyRunner::run(const Batch& batch, Attempt& attempt) {
  const Request request = request_for(batch, attempt);
  if (request.cases.empty()) {
    co_return Ending{.orderly = true};
  }
  const Result<Session*> session = co_await attempt.open();
  if (!session) {
    co_return Ending{fail(session.error())};
  }
  const std::size_t known_cases = m_catalog.size();
  CaseResults results(m_catalog, attempt, request.everything);
  Ending ending = co_await m_protocol.run(**session, request, results);
  m_has_seen_changes = m_has_seen_changes || m_catalog.size() != known_cases;
  m_was_cut_short = m_was_cut_short || !ending.orderly;
  if (ending.orderly) {
    results.close();
    take_silences(request, results, attempt);
  }
  ending.exit = (*session)->exit().value_or(Exit());
  // After an aborted run, a console can still send its errors, and a second end.
  const std::string how = co_await attempt.close(ending.orderly);
  ending.how = ending.how.empty() ? how : ending.how;
  ending.abandoned = m_options.debugging.has_value();
  co_return ending;
}

}  // namespace assay::dotnet
