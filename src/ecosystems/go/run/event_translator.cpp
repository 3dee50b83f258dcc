#include "ecosystems/go/run/event_translator.hpp"

#include "ecosystems/go/failure_parser.hpp"
#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/scan/scanner.hpp"

namespace assay::go {
namespace {

std::unordered_set<const Node*> suites_in(const Batch& batch) {
  std::unordered_set<const Node*> suites;
  for (const Node* test : batch.tests) {
    if (const Node* group = function_of(*test).parent; group->parent != nullptr) {
      suites.insert(group);
    }
  }
  return suites;
}

/// A name can hold slashes, but no line feed.
std::string path_of(const Node& test) {
  const bool is_function = test.parent->parent == nullptr || test.kind == Kind::fuzz;
  return is_function ? go_name(test) : path_of(*test.parent) + "\n" + go_name(test);
}

}  // namespace

std::vector<TestName> names_in(const Nodes& functions, const Batch& batch) {
  const std::unordered_set<const Node*> suites = suites_in(batch);
  std::vector<TestName> names;
  names.reserve(functions.size());
  for (const Node* function : functions) {
    // A suite that only the filter lets in is not followed.
    const bool is_followed = function->kind != Kind::group || suites.contains(function);
    names.push_back({go_name(*function), is_followed ? function : nullptr});
  }
  for (const Node* suite : suites) {
    for (const Node* method : suite->children) {
      names.push_back({go_name(*method), method, suite});
    }
  }
  return names;
}

EventTranslator::EventTranslator(const Node& package, const Nodes& functions, const Batch& batch,
                                 EventSink& events)
    : m_events(events),
      m_package(events.ref_of(package)),
      m_has_one_suite(suites_in(batch).size() == 1) {
  for (const Node* function : functions) {
    (function->kind == Kind::group ? m_suite_names : m_function_names).insert(go_name(*function));
  }
  std::unordered_set<const Node*> parents;
  for (const Node* test : batch.tests) {
    if (stands_for_namesakes(*test)) {
      m_open_ended.insert(path_of(*test));
      parents.insert(test->parent);
    }
  }
  for (const Node* parent : parents) {
    for (const Node* sibling : parent->children) {
      if (sibling->declaration != nullptr) {
        m_declared.insert(path_of(*sibling));
      }
    }
  }
}

void EventTranslator::take(const Event& event) {
  if (event.type == Event::Type::started) {
    m_tests.push_back(event.parent == k_no_test
                          ? start_function(event.text)
                          : start_subtest(m_tests.at(event.parent), event.text));
  }
  if (const auto suite = event.test == k_no_test ? std::nullopt : m_tests.at(event.test).suite) {
    take_for_suite(m_suites[*suite], event);
    return;
  }
  const TestRef test = ref_of(event.test);
  switch (event.type) {
    case Event::Type::started:
      m_events.emit(event::Started{test});
      break;
    case Event::Type::paused:
      m_events.emit(event::Paused{test});
      break;
    case Event::Type::resumed:
      m_events.emit(event::Resumed{test, event.starts_over});
      break;
    case Event::Type::output:
      m_events.emit(event::Output{test, event.text});
      break;
    case Event::Type::ended:
      m_events.emit(event::Ended{test,
                                 {.verdict = event.verdict,
                                  .duration = event.duration,
                                  .message = std::string(event.text)}});
      break;
  }
}

EventTranslator::Test EventTranslator::start_function(std::string_view name) {
  Test test{.path = m_open_ended.empty() ? "" : std::string(name)};
  if (m_suite_names.contains(name)) {
    test.ref = m_events.test(name, TestRef::none);
    test.suite = m_suites.size();
    m_suites.push_back({test.ref});
  } else if (m_function_names.contains(name)) {
    test.ref = m_events.test(name, TestRef::none);
  } else {
    const Kind kind = kind_of_function(name).value_or(Kind::test);
    test.ref = m_events.child(m_package, {.key = std::string(name), .kind = kind});
  }
  return test;
}

EventTranslator::Test EventTranslator::start_subtest(const Test& parent, std::string_view name) {
  Test test;
  if (parent.suite) {
    // Go numbers a method that a namesake of its suite has too.
    name = name.substr(0, name.find('#'));
    test.ref = m_events.test(name, parent.ref);
  } else {
    test.ref = m_events.child(parent.ref, {.key = std::string(name)});
  }
  if (m_open_ended.empty()) {
    return test;
  }
  test.path = fmt::format("{}\n{}", parent.path, name);
  const auto number = test.path.rfind('#');
  if (number != std::string::npos && parse_int(test.path.substr(number + 1)) &&
      m_open_ended.contains(test.path.substr(0, number)) && !m_declared.contains(test.path)) {
    m_events.emit(event::Adopted{test.ref});
  }
  return test;
}

void EventTranslator::take_for_suite(SuiteRun& suite, const Event& event) {
  if (event.type == Event::Type::output) {
    suite.output.append(event.text);
    // The engine keeps all that is outside tests together.
    if (m_has_one_suite) {
      m_events.emit(event::Output{TestRef::none, without_harness(event.text)});
    }
  } else if (event.type == Event::Type::ended) {
    suite.verdict = event.verdict;
  }
}

void EventTranslator::conclude_suites() {
  for (const SuiteRun& suite : m_suites) {
    if (suite.verdict) {
      m_events.emit(
          event::Ended{suite.ref, {.verdict = *suite.verdict, .output = suite.output.text()}});
    }
  }
}

}  // namespace assay::go
