#include "ecosystems/go/run/runner.hpp"

#include "ecosystems/go/run/binary_decoder.hpp"
#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {

std::size_t BinaryRunner::capacity(const Nodes& tests, bool everything) const {
  return everything ? tests.size() : filter_capacity(tests, m_parts.filter);
}

/// Empty for all of the binary's tests.
std::string BinaryRunner::selection_of(const Batch& batch) const {
  if (!batch.everything) {
    return run_pattern(batch.tests, m_parts.filter);
  }
  const Node* group = batch.tests.front()->parent;
  if (group == &m_parts.package) {
    return m_parts.filter.run();
  }
  // To Go, a suite's fuzz targets are functions beside it.
  Nodes functions{group};
  std::ranges::copy_if(batch.tests, std::back_inserter(functions),
                       [](const Node* test) { return test->kind == Kind::fuzz; });
  return run_pattern(functions, m_parts.filter);
}

Command BinaryRunner::command_for(const Batch& batch, Duration timeout,
                                  const Strings& left_out) const {
  Strings flags{"-test.v=test2json", "-test.paniconexit0", "-test.fullpath",
                fmt::format("-test.timeout={}ns", std::chrono::nanoseconds(timeout).count())};
  if (const std::string selected = selection_of(batch); !selected.empty()) {
    flags.push_back("-test.run=" + selected);
  }
  std::string skipped = skip_pattern(batch, m_parts.filter);
  for (const std::string& function : left_out) {
    skipped = fmt::format("^{}${}{}", regex_literal(function), skipped.empty() ? "" : "|", skipped);
  }
  if (!skipped.empty()) {
    flags.push_back("-test.skip=" + skipped);
  }
  if (const int count = m_parts.binary.flags.count; count != 1) {
    flags.push_back(fmt::format("-test.count={}", count));
  }
  if (batch.stop_at_failure) {
    flags.emplace_back("-test.failfast");
  }
  if (batch.seed) {
    flags.push_back(fmt::format("-test.shuffle={}", *batch.seed));
  }
  Command command = batch.command;
  command.arguments.insert(command.arguments.begin() + 1, flags.begin(), flags.end());
  return command;
}

Result<Launch> BinaryRunner::launch(const Batch& batch, EventSink& events) {
  const bool has_deadline = m_parts.deadline != Duration::zero();
  ProcessLaunch launch{.command =
                           command_for(batch, has_deadline ? m_parts.deadline : m_parts.timeout)};
  launch.may_restart = true;
  const Tracer::Outputs outputs = m_parts.tracer.prepare(launch.command);
  const TestFlags& flags = m_parts.binary.flags;
  BinaryDecoder::Facts facts{.batch = batch,
                             .events = events,
                             .habits = {.repeats = flags.count > 1 || flags.varies_processors,
                                        .nests = m_parts.binary.nests_tests,
                                        .may_start_over = has_deadline},
                             .log = outputs.log,
                             .deadline = m_parts.deadline};
  if (facts.habits.repeats || has_deadline) {
    facts.habits.namesakes = namesakes_among(m_functions);
  }
  facts.command_without_deadline = [this, &batch, outputs](const Strings& left_out) {
    Command command = command_for(batch, m_parts.timeout, left_out);
    Tracer::direct(command, outputs);
    return command;
  };
  launch.decoder = std::make_shared<BinaryDecoder>(
      EventTranslator(m_parts.package, m_functions, batch, events), std::move(facts));
  launch.collect = std::bind_front(&Tracer::take, &m_parts.tracer, outputs, std::cref(batch));
  return launch;
}

}  // namespace assay::go
