#include "adapters/go/runner.hpp"

#include <unordered_map>

#include "adapters/go/decoder.hpp"
#include "adapters/go/delve.hpp"
#include "adapters/go/filter.hpp"
#include "adapters/go/scanner.hpp"

namespace assay::go {
namespace {

/// Turns the decoder's numbered tests into nodes.
class Relay {
 public:
  Relay(const Node& package, const Batch& batch, Attempt& attempt)
      : m_package(package), m_attempt(attempt) {
    for (const Node* test : batch.tests) {
      if (stands_for_namesakes(*test)) {
        m_with_namesakes.emplace(test->parent, test->key);
      }
    }
    for (const Node* test : package.children) {
      if (test->confirmed) {
        m_unstarted[test->key].push_back(test);
      }
    }
  }

  [[nodiscard]] const Node* node(int test) const {
    return test == k_no_test ? nullptr : m_nodes.at(test);
  }
  [[nodiscard]] bool saw_failure() const { return m_saw_failure; }
  [[nodiscard]] bool saw_repeat() const { return !m_repeats.empty(); }
  /// The name of a test that failed when it ran a second time; empty if none did.
  [[nodiscard]] const std::string& failed_repeat() const { return m_failed_repeat; }

  void take(const Event& event) {
    if (event.type == Event::Type::started) {
      if (m_nodes.emplace_back(identify(event)) == nullptr) {
        m_repeats.emplace(event.test, event.text);
      }
    }
    const Node* test = node(event.test);
    const bool fails = event.type == Event::Type::ended && event.verdict == Verdict::failed;
    m_saw_failure = m_saw_failure || fails;
    if (event.type == Event::Type::output) {
      m_attempt.output(test, event.text);
    } else if (test == nullptr) {
      m_failed_repeat = fails ? m_repeats.at(event.test) : m_failed_repeat;
    } else if (event.type == Event::Type::started) {
      m_attempt.started(*test);
    } else if (event.type == Event::Type::paused) {
      m_attempt.paused(*test);
    } else if (event.type == Event::Type::resumed) {
      m_attempt.resumed(*test);
    } else {
      m_attempt.ended(*test, {.verdict = event.verdict});
    }
  }

 private:
  /// Null for a test that runs a second time, as when TestMain calls m.Run twice.
  const Node* identify(const Event& event) {
    const std::string key(event.text);
    if (event.parent != k_no_test) {
      const Node* parent = node(event.parent);
      const Node* test = parent == nullptr ? nullptr : &m_attempt.learn(*parent, {.key = key});
      const auto number = key.rfind('#');
      if (number != std::string::npos && test != nullptr && test->declaration == nullptr &&
          parse_int(key.substr(number + 1)) &&
          m_with_namesakes.contains({parent, key.substr(0, number)})) {
        m_attempt.adopt(*test);
      }
      return test;
    }
    // A package and its external test package can both declare a name. They run in that order.
    const auto [twins, is_unknown] = m_unstarted.try_emplace(key);
    if (is_unknown) {
      return &m_attempt.learn(m_package,
                              {.key = key, .kind = kind_of_function(key).value_or(Kind::test)});
    }
    if (twins->second.empty()) {
      return nullptr;
    }
    const Node* test = twins->second.front();
    twins->second.erase(twins->second.begin());
    return test;
  }

  const Node& m_package;
  Attempt& m_attempt;
  std::unordered_map<std::string, Nodes> m_unstarted;
  std::set<std::pair<const Node*, std::string>> m_with_namesakes;
  Nodes m_nodes;
  bool m_saw_failure = false;
  std::unordered_map<int, std::string> m_repeats;
  std::string m_failed_repeat;
};

std::string fault_of(const Exit& exit, Verdict conclusion, const Relay& relay) {
  if (!relay.failed_repeat().empty()) {
    return relay.failed_repeat() + " failed when the test binary ran it a second time";
  }
  if (!exit.ok() && (exit.code != 1 || !relay.saw_failure())) {
    return fmt::format("the test process {} after its tests had ended", exit.describe());
  }
  return conclusion == Verdict::failed && !relay.saw_failure()
             ? "the test process reported a failure outside any test"
             : "";
}

}  // namespace

std::size_t BinaryRunner::capacity(const Nodes& tests, bool everything) const {
  return everything ? tests.size() : filter_capacity(tests);
}

Command BinaryRunner::command_for(const Batch& batch) const {
  // The engine times each test. Without a timer of its own, though, the runtime would take a
  // blocked test for a deadlock, which `go test` does not.
  Strings flags{"-test.v=test2json", "-test.paniconexit0", "-test.fullpath", "-test.timeout=168h"};
  if (!batch.everything) {
    flags.push_back("-test.run=" + run_pattern(batch.tests));
  }
  if (const std::string skipped = skip_pattern(batch); !skipped.empty()) {
    flags.push_back("-test.skip=" + skipped);
  }
  if (batch.stop_at_failure) {
    flags.emplace_back("-test.failfast");
  }
  Command command = m_command;
  command.arguments.insert(command.arguments.begin() + 1, flags.begin(), flags.end());
  return command;
}

Task<Ending> BinaryRunner::run(const Batch& batch, Attempt& attempt) {
  Relay relay(m_package, batch, attempt);
  Decoder decoder([&](const Event& event) { relay.take(event); });
  const Launch launch{.command = command_for(batch),
                      .on_output = [&](std::string_view bytes) { decoder.feed(bytes); },
                      .can_dump_stacks = true};
  Ending ending;
  Task<Result<Exit>> execution =
      m_debugging ? execute_under_delve(attempt, launch, *m_debugging) : attempt.execute(launch);
  ending.exit = co_await execution;
  decoder.finish();
  if (m_debugging && relay.saw_repeat()) {
    // The user has restarted the program, and its output is no longer that of one run.
    ending.abandoned = true;
  } else if (const auto conclusion = decoder.conclusion(); conclusion && ending.exit) {
    ending.orderly = true;
    ending.fault = fault_of(*ending.exit, *conclusion, relay);
  } else {
    ending.culprit = decoder.spoke_too_late() ? &m_package : relay.node(decoder.panicked());
    ending.abandoned = m_debugging && ending.culprit == nullptr;
  }
  co_return ending;
}

}  // namespace assay::go
