#include "ecosystems/go/gotest/gotest_runner.hpp"

#include <algorithm>

#include "ecosystems/go/gotest/gotest_decoder.hpp"
#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/run/verdict_holder.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

bool is_fuzz_target(const Node* test) {
  return function_of(*test).kind == Kind::fuzz;
}

class GotestRun final : public Decoder {
 public:
  GotestRun(EventTranslator translator, const Nodes& functions)
      : m_translator(std::move(translator)),
        m_holder({.repeats = true, .namesakes = namesakes_among(functions)},
                 std::bind_front(&EventTranslator::take, &m_translator)) {}

  void feed(std::string_view bytes) override { m_output.feed(bytes); }

  Conclusion finish(const Exit& exit) override {
    m_output.finish();
    m_holder.finish();
    m_translator.conclude_suites();
    return Finished{.exit_fault = fmt::format("gotest {}{}:\n{}", exit.describe(),
                                              m_output.saw_test() ? "" : " before any test",
                                              m_output.remarks()),
                    .is_cut_short = m_output.saw_panic()};
  }

 private:
  EventTranslator m_translator;
  /// Before v1.38, the process of each suite runs every suite that the pattern names.
  VerdictHolder m_holder;
  GotestDecoder m_output{std::bind_front(&VerdictHolder::take, &m_holder)};
};

}  // namespace

/// A filter's second level cannot serve both methods and seeds.
std::size_t GotestRunner::capacity(const Nodes& tests, bool /*everything*/) const {
  const auto other = std::ranges::find(tests, !is_fuzz_target(tests.front()), is_fuzz_target);
  return filter_capacity({tests.begin(), other}, m_filter);
}

Result<Launch> GotestRunner::launch(const Batch& batch, EventSink& events) {
  ProcessLaunch launch{.command = batch.command,
                       .decoder = std::make_shared<GotestRun>(
                           EventTranslator(m_package, m_functions, batch, events), m_functions)};
  launch.command.arguments.push_back("-run=" + (is_fuzz_target(batch.tests.front())
                                                    ? seeds_pattern(batch.tests)
                                                    : single_run_pattern(batch.tests, m_filter)));
  launch.collect = std::bind_front(&Tracer::take_from_gotest, &m_tracer,
                                   m_tracer.prepare_gotest(launch.command), std::cref(batch));
  // It holds back a suite's events until the suite has ended, so only its own limits can apply.
  events.emit(event::Waiting{true});
  return launch;
}

}  // namespace assay::go
