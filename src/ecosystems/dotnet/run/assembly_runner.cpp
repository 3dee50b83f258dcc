#include "ecosystems/dotnet/run/assembly_runner.hpp"

#include <algorithm>
#include <unordered_set>

#include "base/linux/proc_files.hpp"
#include "ecosystems/dotnet/scan/attributes.hpp"

namespace assay::dotnet {
namespace {

constexpr const char* k_why_explicit = "explicit: it runs only when it is asked for";
constexpr const char* k_why_filtered =
    "the project's filter leaves it out: it runs only when it is selected by its own line or id";

bool is_declared_explicit(const Node* node) {
  return node != nullptr && (node->description == k_explicit || is_declared_explicit(node->parent));
}

/// The runtime waits in `open` for a debugger to open the other end of these pipes.
bool has_debugger(int process) {
  return std::ranges::any_of(open_files(process), [](const std::string& path) {
    return contains(path, "/clr-debug-pipe-");
  });
}

Task<> hand_to_debugger(const AwaitDebugger& await_debugger, std::string type, int process) {
  const DebugTarget target{.configuration = JsonObject()
                                                .text("type", type)
                                                .text("request", "attach")
                                                .text("processId", std::to_string(process))
                                                .json(),
                           .held_process = process};
  const std::function<bool()> is_attached = std::bind_front(has_debugger, process);
  co_await await_debugger(target, is_attached);
}

Task<Conclusion> finish_at_once() {
  co_return Finished{};
}

std::unordered_set<const Catalog::Entry*> entries_of(const Catalog& catalog, const Nodes& tests) {
  std::unordered_set<const Catalog::Entry*> entries;
  for (const Node* test : tests) {
    entries.insert(catalog.find(*test));
  }
  entries.erase(nullptr);
  return entries;
}

}  // namespace

NamedCases named_cases(const Catalog& catalog, const Nodes& named) {
  NamedCases cases;
  for (const Node* node : named) {
    if (const Catalog::Entry* entry = catalog.find(*node)) {
      cases.insert(entry->test);
    }
    for (const Node* child : node->children) {
      const Catalog::Entry* row = catalog.find(*child);
      if (row != nullptr && row->is_computed && row->test->path.empty()) {
        cases.insert(row->test);
      }
    }
  }
  return cases;
}

std::string shortfall(int count, int least) {
  return count >= least
             ? ""
             : fmt::format("{} ran, and `dotnet test` fails this project with fewer than {}",
                           count_of(count, "test"), least);
}

std::vector<Marking> markings_in(const Catalog& catalog, const Nodes& selected,
                                 const NamedCases& named, Filtering filtering) {
  using State = TestCase::State;
  const auto entries = entries_of(catalog, selected);
  const auto has_state = [](State state) {
    return [state](const Catalog::Entry* entry) { return entry->test->state == state; };
  };
  if (std::ranges::all_of(entries, has_state(State::normal))) {
    return {};
  }
  // A filter can ask for explicit tests too, and only the runner knows whether it does.
  const bool is_requested = filtering == Filtering::by_running ||
                            (entries.size() < catalog.size() &&
                             std::ranges::all_of(entries, has_state(State::on_request)));
  // In a whole run the runner applies the filter itself, and has the last word.
  const bool is_left_to_runner =
      filtering == Filtering::by_listing && entries.size() == catalog.size();
  std::vector<Marking> markings;
  for (const Node* test : selected) {
    const Catalog::Entry* entry = catalog.find(*test);
    const State state = entry == nullptr ? State::normal : entry->test->state;
    Marking& marking = markings.emplace_back(test);
    marking.levels = {{.is_focused = state == State::focused,
                       .objection = "a focused test is forbidden here: take away its `f`"}};
    if (state == State::pending) {
      marking.exclusion = "pending";
    } else if (state == State::on_request && !is_requested) {
      marking.exclusion = k_why_explicit;
    } else if (state == State::filtered && !is_left_to_runner && !named.contains(entry->test)) {
      marking.exclusion = k_why_filtered;
    }
  }
  return markings;
}

AssemblyRunner::AssemblyRunner(Protocol& protocol, Catalog& catalog, const Nodes& selected,
                               const RunOptions& options, Terms terms)
    : m_protocol(protocol), m_catalog(catalog), m_options(options), m_terms(std::move(terms)) {
  const auto cases = entries_of(catalog, selected);
  std::unordered_set<const Catalog::Entry*> methods;
  for (const Catalog::Entry* entry : cases) {
    methods.insert(entry->is_computed ? entry->parent : entry);
  }
  m_is_specific = methods.size() == 1 && cases.size() < catalog.size();
}

Result<Launch> AssemblyRunner::launch(const Batch& batch, EventSink& events) {
  Request request{.everything = batch.everything && m_protocol.has_fixed_cases()};
  std::unordered_set<std::string_view> ids;
  for (const Node* node : batch.tests) {
    if (const Catalog::Entry* entry = m_catalog.find(*node);
        entry != nullptr && ids.insert(entry->test->id).second) {
      request.cases.push_back(entry->test);
      if (m_protocol.filtering() != Filtering::none && m_terms.named.contains(entry->test)) {
        request.named.insert(entry->test);
        request.everything = false;
      }
    }
  }
  if (request.cases.empty()) {
    return fail("the assembly no longer has this test");
  }
  if (!request.everything) {
    pass_over_filtered(request, events);
  }
  if (request.cases.empty()) {
    return BorrowingLaunch{finish_at_once};
  }
  return SessionLaunch{m_protocol.recipe({.debugs = m_options.debugging.has_value(),
                                          .is_specific = m_is_specific,
                                          .request = &request}),
                       std::bind_front(&AssemblyRunner::converse, this, request, std::ref(events))};
}

/// For what is left of a whole run after a crash, which no filter applies to.
void AssemblyRunner::pass_over_filtered(Request& request, EventSink& events) {
  CaseResults results(m_catalog, events, false);
  std::erase_if(request.cases, [&](const TestCase* test) {
    if (test->state != TestCase::State::filtered || m_terms.named.contains(test)) {
      return false;
    }
    for (const Catalog::Entry* entry : m_catalog.with_id(test->id)) {
      results.skip(*entry, k_why_filtered);
    }
    return true;
  });
}

Task<Conclusion> AssemblyRunner::converse(Request request, EventSink& events, Session& session,
                                          const AwaitDebugger& await_debugger) {
  if (m_options.debugging) {
    request.hand_over =
        std::bind_front(hand_to_debugger, std::cref(await_debugger), m_terms.debugger);
  }
  const std::size_t known_cases = m_catalog.size();
  CaseResults results(m_catalog, events, request.everything);
  Conclusion conclusion = co_await m_protocol.run(session, request, results);
  m_has_seen_changes = m_has_seen_changes || m_catalog.size() != known_cases;
  if (auto* finished = std::get_if<Finished>(&conclusion)) {
    results.close();
    take_silences(request, results);
    if (request.everything && finished->fault.empty()) {
      finished->fault = shortfall(results.count_of_run(), m_terms.least_tests);
    }
  } else {
    m_was_cut_short = true;
    if (m_options.debugging) {
      conclusion = Abandoned{};
    }
  }
  co_return conclusion;
}

/// A whole run has its own search for cases, in which rows can come out differently.
void AssemblyRunner::take_silences(const Request& request, CaseResults& results) {
  std::vector<const Catalog::Entry*> gone;
  const auto is_heard = [&](const Catalog::Entry* entry) { return results.has_heard_of(*entry); };
  for (const TestCase* test : request.cases) {
    for (const Catalog::Entry* entry : m_catalog.with_id(test->id)) {
      if (is_heard(entry)) {
        continue;
      }
      // TUnit lists these like any other, and then passes over them without a word.
      if (is_declared_explicit(entry->node)) {
        results.skip(*entry, k_why_explicit);
        continue;
      }
      const Filtering filtering = m_protocol.filtering();
      if ((request.everything ? filtering != Filtering::none
                              : filtering == Filtering::by_running) &&
          !request.named.contains(test)) {
        results.skip(*entry, k_why_filtered);
        continue;
      }
      m_has_seen_changes = true;
      if (request.everything && entry->is_computed &&
          std::ranges::any_of(entry->parent->children, is_heard)) {
        gone.push_back(entry);
      }
    }
  }
  results.withdraw(gone);
}

}  // namespace assay::dotnet
