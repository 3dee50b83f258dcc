#include "ecosystems/javascript/run/runtime_driver.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "ecosystems/javascript/coverage/traces.hpp"
#include "node/inspector.hpp"
#include "vscode/extension_host.hpp"

namespace assay::javascript {

JsonObject RuntimeDriver::options_for(const Batch& batch) {
  const RunOptions& options = services().run_options();
  JsonObject order;
  order.flag("forbidOnly", options.forbid_focus)
      .raw("isCi", options.is_ci ? fmt::format("{}", *options.is_ci) : "null")
      .flag("updatesSnapshots", options.updates_snapshots)
      .flag("bail", batch.stop_at_failure);
  if (services().parallelism() != processor_count()) {
    order.number("workers", services().parallelism());
  }
  if (batch.seed) {
    order.number_or_null("seed", *batch.seed);
  }
  if (options.debugging) {
    order.raw("debug", node::inspector_order(*options.debugging));
  }
  if (m_context.records_coverage()) {
    if (m_coverage_folder.empty()) {
      m_coverage_folder = services().scratch_path("coverage");
      static_cast<void>(make_folders(m_coverage_folder));  // The runtime reports its absence.
    }
    order.object("coverage",
                 JsonObject()
                     .text("folder", services().files().absolute(m_context.project().name.folder))
                     .text("output", m_coverage_folder));
  }
  if (options.timeout || options.debugging) {
    order.milliseconds("timeoutMs",
                       options.debugging ? Duration() : options.timeout.value_or(Duration()));
  }
  return order;
}

std::shared_ptr<TestEvents> RuntimeDriver::follow_tests(const Batch& batch, EventSink& events,
                                                        TestEvents::Rules rules) {
  if (!batch.is_sequel) {
    m_unfinished.clear();
    m_has_crashed = false;
  }
  rules.fatal = m_unfinished;
  rules.fatal.insert(batch.fatal.begin(), batch.fatal.end());
  if (m_has_crashed) {
    rules.remark =
        "(It ran in a new process after a crash or a hang, without what earlier tests had left.)";
  }
  return std::make_shared<TestEvents>(events, services().root(), std::move(rules));
}

Task<> RuntimeDriver::collect(std::shared_ptr<const TestEvents> tests) {
  const Nodes unfinished = tests->unfinished();
  m_has_crashed = m_has_crashed || tests->is_busy();
  std::ranges::copy_if(unfinished, std::inserter(m_unfinished, m_unfinished.end()),
                       [](const Node* test) { return test->parent->kind == Kind::group; });
  for (const std::string& file : tests->coverage_files()) {
    co_await record(file, tests->nodes());
  }
}

Task<> RuntimeDriver::record(const std::string& file, const Nodes& nodes) {
  Result<RecordedTraces> recorded;
  co_await offload(
      [&] { recorded = read_traces(file, nodes, m_context.project(), services().root()); });
  if (!recorded) {
    m_context.warn(fmt::format("some coverage of {} is lost, so run fewer tests at a time: {}",
                               m_context.project().label, recorded.error().message));
    co_return;
  }
  if (!recorded->unmapped.empty() && !std::exchange(m_has_warned, true)) {
    m_context.warn(
        fmt::format("{} adds no coverage, as it has no source map: turn those on in the compiler "
                    "or the bundler",
                    recorded->unmapped.front()));
  }
  for (ProcessTrace& trace : recorded->traces) {
    m_context.record(std::move(trace));
  }
}

}  // namespace assay::javascript
