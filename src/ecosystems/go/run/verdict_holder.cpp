#include "ecosystems/go/run/verdict_holder.hpp"

#include <algorithm>

#include "ecosystems/go/scan/names.hpp"

namespace assay::go {

Namesakes namesakes_among(const Nodes& functions) {
  Namesakes namesakes;
  for (const Node* function : functions) {
    ++namesakes[go_name(*function)];
  }
  return namesakes;
}

void VerdictHolder::take(Event event) {
  if (!is_needed() || event.test == k_no_test) {
    m_emit(event);
  } else if (event.type == Event::Type::started) {
    start(event);
  } else if (number_of(event.test) != k_no_test) {
    event.test = number_of(event.test);
    if (event.type == Event::Type::ended) {
      end(event);
    } else {
      m_emit(event);
    }
  }
}

void VerdictHolder::start_over() {
  m_has_started_over = true;
  m_numbers.clear();
  m_starts.clear();
  for (std::size_t number = 0; number < m_tests.size(); ++number) {
    if (Test& test = m_tests[number]; !test.is_reported && !test.is_held) {
      test.was_cut_off = true;
      m_emit({.type = Event::Type::paused, .test = static_cast<int>(number)});
    }
  }
}

void VerdictHolder::start(Event event) {
  if (event.parent != k_no_test && number_of(event.parent) == k_no_test) {
    m_numbers.push_back(k_no_test);
    return;
  }
  event.parent = number_of(event.parent);
  event.test = static_cast<int>(m_tests.size());
  const std::string name(event.text);
  const auto namesakes = m_habits.namesakes.find(name);
  const bool is_function = event.parent == k_no_test && namesakes != m_habits.namesakes.end();
  const int place = is_function ? m_starts[name]++ % namesakes->second : 0;
  const int earlier = m_known.try_emplace({event.parent, name, place}, event.test).first->second;
  if (earlier != event.test && m_has_started_over && m_tests[earlier].is_reported) {
    m_numbers.push_back(k_no_test);
    return;
  }
  if (earlier != event.test && (std::exchange(m_tests[earlier].is_held, false) ||
                                std::exchange(m_tests[earlier].was_cut_off, false))) {
    m_numbers.push_back(earlier);
    m_emit({.type = Event::Type::resumed, .test = earlier, .starts_over = true});
    return;
  }
  m_numbers.push_back(event.test);
  m_tests.push_back({.parent = event.parent});
  if (event.parent != k_no_test) {
    m_tests[event.parent].children.push_back(event.test);
  }
  m_emit(event);
}

void VerdictHolder::end(const Event& event) {
  const int number = event.test;
  Test& test = m_tests[number];
  test.verdict = std::max(test.verdict, event.verdict);
  test.duration += event.duration;
  test.is_held = true;
  if (m_habits.nests && !is_bad(test.verdict)) {
    overrule_below(number);
  }
  if (m_habits.repeats || (m_habits.nests && is_bad(event.verdict) && test.parent != k_no_test)) {
    m_emit({.type = Event::Type::paused, .test = number});
  } else {
    release(number);
  }
}

void VerdictHolder::overrule_below(int number) {
  for (const int child : m_tests[number].children) {
    if (Test& test = m_tests[child]; test.is_held && is_bad(test.verdict)) {
      test.verdict = Verdict::passed;
      test.was_meant_to_fail = true;
      overrule_below(child);
    }
  }
}

void VerdictHolder::release(int number) {
  Test& test = m_tests[number];
  for (const int child : test.children) {
    release(child);
  }
  if (std::exchange(test.is_held, false)) {
    test.is_reported = true;
    const bool is_overruled = test.was_meant_to_fail && !is_bad(test.verdict);
    m_emit({.type = Event::Type::ended,
            .test = number,
            .text = is_overruled ? "it failed within testing.RunTests, as the test around it allows"
                                 : "",
            .verdict = test.verdict,
            .duration = test.duration});
  }
}

void VerdictHolder::finish() {
  for (std::size_t number = 0; number < m_tests.size(); ++number) {
    if (m_tests[number].parent == k_no_test) {
      release(static_cast<int>(number));
    }
  }
}

}  // namespace assay::go
