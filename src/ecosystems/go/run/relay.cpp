#include "ecosystems/go/run/relay.hpp"

#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/scan/scanner.hpp"

namespace assay::go {

Relay::Relay(const Node& package, const Nodes& functions, const Batch& batch, Attempt& attempt)
    : m_package(package), m_batch(batch), m_attempt(attempt) {
  for (const Node* test : batch.tests) {
    if (stands_for_namesakes(*test)) {
      m_with_namesakes.emplace(test->parent, test->key);
    }
    const Node* suite = function_of(*test).parent;
    if (suite != &package && !m_suites.contains(suite)) {
      SuiteState& state = m_suites[suite];
      for (const Node* method : suite->children) {
        state.unstarted.emplace(go_name(*method), method);
      }
    }
  }
  for (const Node* function : functions) {
    m_unstarted[go_name(*function)].push_back(function);
  }
}

const Node* Relay::node(int test) const {
  return test == k_no_test || m_bystanders.contains(test) ? nullptr : m_nodes.at(test);
}

void Relay::take(const Event& event) {
  if (event.type == Event::Type::started) {
    const Node* test = m_nodes.emplace_back(identify(event));
    if (m_bystanders.contains(event.parent) ||
        (test != nullptr && test->kind == Kind::group && !m_suites.contains(test))) {
      m_bystanders.insert(event.test);
    } else if (test == nullptr) {
      m_repeats.emplace(event.test, event.text);
    }
  }
  const Node* test = node(event.test);
  const bool fails = event.type == Event::Type::ended && event.verdict == Verdict::failed;
  m_saw_failure = m_saw_failure || fails;
  if (m_bystanders.contains(event.test)) {
    return;
  }
  if (test != nullptr && test->kind == Kind::group) {
    take_for_suite(*test, event);
  } else if (event.type == Event::Type::output) {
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
    if (const auto suite = m_suites.find(test->parent); fails && suite != m_suites.end()) {
      suite->second.has_failed_method = true;
    }
    m_attempt.ended(*test, {.verdict = event.verdict, .duration = event.duration});
  }
}

void Relay::take_for_suite(const Node& suite, const Event& event) {
  SuiteState& state = m_suites.at(&suite);
  if (event.type == Event::Type::output) {
    state.output.append(event.text);
    // The engine keeps all that is outside tests together.
    if (m_suites.size() == 1) {
      m_attempt.output(nullptr, event.text);
    }
  } else if (event.type == Event::Type::ended) {
    state.verdict = event.verdict;
  }
}

/// Null for a test that runs a second time, as when TestMain calls m.Run twice.
const Node* Relay::identify(const Event& event) {
  const std::string name(event.text);
  if (event.parent == k_no_test) {
    return identify_function(name);
  }
  const Node* parent = node(event.parent);
  if (parent == nullptr || parent->kind != Kind::group) {
    return parent == nullptr ? nullptr : identify_subtest(*parent, name);
  }
  // Go numbers a method that a namesake of its suite has too.
  const auto method =
      m_suites.at(parent).unstarted.extract(std::string_view(name).substr(0, name.find('#')));
  if (!method) {
    // A subtest of a hook, whose failure is the suite's.
    m_bystanders.insert(event.test);
    return parent;
  }
  return method.mapped();
}

/// A package and its external test package can both declare a name. They run in that order.
const Node* Relay::identify_function(const std::string& name) {
  const auto [twins, is_unknown] = m_unstarted.try_emplace(name);
  if (is_unknown) {
    return &m_attempt.learn(m_package,
                            {.key = name, .kind = kind_of_function(name).value_or(Kind::test)});
  }
  if (twins->second.empty()) {
    return nullptr;
  }
  const Node* function = twins->second.front();
  twins->second.erase(twins->second.begin());
  if (const auto suite = m_suites.find(function->parent); suite != m_suites.end()) {
    suite->second.unstarted.erase(name);
  }
  return function;
}

const Node* Relay::identify_subtest(const Node& parent, const std::string& key) {
  const Node& test = m_attempt.learn(parent, {.key = key});
  const auto number = key.rfind('#');
  if (number != std::string::npos && test.declaration == nullptr &&
      parse_int(key.substr(number + 1)) &&
      m_with_namesakes.contains({&parent, key.substr(0, number)})) {
    m_attempt.adopt(test);
  }
  return &test;
}

void Relay::conclude_suites(const FailureParser& failure_parser) {
  for (const auto& [suite, state] : m_suites) {
    if (!state.verdict || state.verdict == Verdict::passed) {
      continue;
    }
    TestResult own{.verdict = *state.verdict, .output = state.output.text()};
    failure_parser.explain(*suite, own);
    const bool is_skipped = own.verdict == Verdict::skipped;
    // Go fails a suite along with any of its methods.
    if (!is_skipped && state.has_failed_method && own.message.empty()) {
      continue;
    }
    own.message = own.message.empty() && !is_skipped ? "a hook of the suite failed" : own.message;
    TestResult unreached = is_skipped
                               ? TestResult{.verdict = Verdict::skipped, .message = own.message}
                               : TestResult::errored(Reason::not_run, own.message);
    unreached.location = own.location;
    for (const Node* test : m_batch.tests) {
      if (test->is_within(*suite) && state.unstarted.contains(go_name(function_of(*test)))) {
        m_attempt.ended(*test, unreached);
      }
    }
    if (!is_skipped) {
      own.verdict = Verdict::errored;
      own.reason = Reason::crash;
      m_attempt.output(nullptr, m_suites.size() == 1 ? "" : own.output);
      m_attempt.broke(*suite, own);
    }
  }
}

}  // namespace assay::go
