#include "ecosystems/go/run/binary_decoder.hpp"

#include "ecosystems/go/run/filter.hpp"

namespace assay::go {

BinaryDecoder::BinaryDecoder(EventTranslator translator, Facts facts)
    : m_facts(std::move(facts)),
      m_translator(std::move(translator)),
      m_holder(m_facts.habits, std::bind_front(&EventTranslator::take, &m_translator)),
      m_output(make_output()) {}

OutputDecoder BinaryDecoder::make_output() {
  return OutputDecoder(std::bind_front(&BinaryDecoder::take, this), m_facts.habits.nests);
}

void BinaryDecoder::take(const Event& event) {
  if (event.type == Event::Type::started && event.parent == k_no_test) {
    m_heard_functions.emplace(event.text);
    m_open_functions[event.test] = {std::string(event.text), Clock::now()};
  } else if (event.type == Event::Type::ended && m_open_functions.contains(event.test)) {
    const auto [name, start] = m_open_functions.extract(event.test).mapped();
    m_has_failure = m_has_failure || is_bad(event.verdict);
    if (m_facts.deadline != Duration::zero() && (Clock::now() - start) * 8 > m_facts.deadline * 5) {
      m_long_functions.push_back(name);
    }
  }
  m_holder.take(event);
  // The engine does not hear of a test that only runs again, and must not think the process idle.
  if (event.type == Event::Type::started && m_holder.number_of(event.test) == k_no_test) {
    m_facts.events.emit(event::TimeLimit{m_translator.package(), Duration::zero()});
  }
}

Conclusion BinaryDecoder::finish(const Exit& exit) {
  m_output.finish();
  const auto conclusion = m_output.conclusion();
  if (!conclusion && m_output.ran_out_of_time() &&
      std::exchange(m_facts.deadline, {}) != Duration::zero()) {
    m_holder.start_over();
    m_output = make_output();
    m_open_functions.clear();
    return Continued{m_facts.command_without_deadline(m_long_functions)};
  }
  m_holder.finish();
  if (conclusion) {
    m_translator.conclude_suites();
    return Finished{.reports_failure = conclusion == Verdict::failed};
  }
  if (m_output.spoke_too_late()) {
    return Vanished{m_translator.package()};
  }
  if (m_output.has_open_tests() || m_output.panicked() != k_no_test || m_facts.log.empty()) {
    return Vanished{m_translator.ref_of(m_holder.number_of(m_output.panicked()))};
  }
  return conclude_unheard(exit);
}

/// `m.Run` makes the log as it starts, and completes it as it ends.
Conclusion BinaryDecoder::conclude_unheard(const Exit& exit) {
  const Result<std::string> log = read_file(m_facts.log);
  if (!log && exit.ok() && !m_output.has_started_any()) {
    const std::string said(trim(m_output.last_words()));
    return Finished{.declined = said.empty() ? "TestMain exited without running the tests"
                                             : excerpt_of(said, k_max_message)};
  }
  if (log && log->ends_with('\n') && exit.signal == 0 && exit.code <= 1) {
    m_translator.conclude_suites();
    return judge_by_exit(exit);
  }
  return Vanished{.was_silent = log && !m_output.has_started_any()};
}

/// The tests have run, but their reports went where the package's code has sent `os.Stdout`.
Conclusion BinaryDecoder::judge_by_exit(const Exit& exit) {
  Nodes unheard;
  std::ranges::copy_if(m_facts.batch.tests, std::back_inserter(unheard), [&](const Node* test) {
    return !m_heard_functions.contains(name_levels(*test).front());
  });
  if (!exit.ok() && !unheard.empty() && (m_has_failure || unheard.size() > 1)) {
    return Vanished{.was_silent = true, .has_only_failed = true};
  }
  for (const Node* test : unheard) {
    // Nothing shows that a subtest of this name exists.
    if (exit.ok() && test->parent->kind != Kind::group) {
      continue;
    }
    m_facts.events.emit(event::Ended{
        m_facts.events.ref_of(*test),
        {.verdict = exit.ok() ? Verdict::passed : Verdict::failed,
         .message = "the package's code has replaced os.Stdout, which hides Go's report, so this "
                    "verdict is that of the process's exit code"}});
  }
  return Finished{};
}

}  // namespace assay::go
