#include "ecosystems/go/run/runner.hpp"

#include "ecosystems/go/run/filter.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

class BinaryDecoder final : public Decoder {
 public:
  explicit BinaryDecoder(EventTranslator translator) : m_translator(std::move(translator)) {}

  void feed(std::string_view bytes) override { m_output.feed(bytes); }

  Conclusion finish(const Exit& /*exit*/) override {
    m_output.finish();
    if (const auto conclusion = m_output.conclusion()) {
      m_translator.conclude_suites();
      return Finished{.reports_failure = conclusion == Verdict::failed};
    }
    return Vanished{m_output.spoke_too_late() ? m_translator.package()
                                              : m_translator.ref_of(m_output.panicked())};
  }

 private:
  EventTranslator m_translator;
  OutputDecoder m_output{std::bind_front(&EventTranslator::take, &m_translator)};
};

}  // namespace

std::size_t BinaryRunner::capacity(const Nodes& tests, bool everything) const {
  // Caches and `sync.Once` would hide from one test's coverage what another has run for it.
  if (const Node& first = function_of(*tests.front());
      m_tracer.records_coverage() && first.parent == &m_package) {
    const auto others =
        std::ranges::find_if(tests, [&](const Node* test) { return !test->is_within(first); });
    return filter_capacity({tests.begin(), others});
  }
  return everything ? tests.size() : filter_capacity(tests);
}

Command BinaryRunner::command_for(const Batch& batch) const {
  // The engine times each test. Without a timer of its own, though, the runtime would take a
  // blocked test for a deadlock, which `go test` does not.
  Strings flags{"-test.v=test2json", "-test.paniconexit0", "-test.fullpath", "-test.timeout=168h"};
  if (!batch.everything) {
    flags.push_back("-test.run=" + run_pattern(batch.tests));
  } else if (const Node* group = batch.tests.front()->parent; group != &m_package) {
    // To Go, a suite's fuzz targets are functions beside it.
    Nodes functions{group};
    std::ranges::copy_if(batch.tests, std::back_inserter(functions),
                         [](const Node* test) { return test->kind == Kind::fuzz; });
    flags.push_back("-test.run=" + run_pattern(functions));
  }
  if (const std::string skipped = skip_pattern(batch); !skipped.empty()) {
    flags.push_back("-test.skip=" + skipped);
  }
  if (batch.stop_at_failure) {
    flags.emplace_back("-test.failfast");
  }
  if (const auto* shuffled = std::get_if<Shuffled>(&batch.order)) {
    flags.push_back(fmt::format("-test.shuffle={}", shuffled->seed));
  }
  Command command = batch.command;
  command.arguments.insert(command.arguments.begin() + 1, flags.begin(), flags.end());
  return command;
}

Result<Launch> BinaryRunner::launch(const Batch& batch, EventSink& events) {
  ProcessLaunch launch{.command = command_for(batch),
                       .decoder = std::make_shared<BinaryDecoder>(
                           EventTranslator(m_package, m_functions, batch, events))};
  const Tracer::Outputs outputs = m_tracer.prepare(launch.command);
  launch.collect = std::bind_front(&Tracer::take, &m_tracer, outputs, std::cref(batch));
  return launch;
}

}  // namespace assay::go
