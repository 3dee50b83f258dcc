#include "adapters/go/gotest_runner.hpp"

#include <algorithm>

#include "adapters/go/filter.hpp"
#include "adapters/go/names.hpp"
#include "adapters/go/relay.hpp"
#include "base/json.hpp"

namespace assay::go {
namespace {

/// gotest speaks as `go test -json` does. This turns that back into what the test binary said.
class EventStream {
 public:
  explicit EventStream(Relay& relay)
      : m_decoder([this, &relay](Event event) {
          event.duration = m_elapsed;
          relay.take(event);
        }) {}

  void feed(std::string_view bytes) {
    for (auto end = bytes.find('\n'); end != std::string_view::npos; end = bytes.find('\n')) {
      take_line(m_line.append(bytes.substr(0, end + 1)));
      m_line.clear();
      bytes.remove_prefix(end + 1);
    }
    m_line += bytes;
  }

  void finish() {
    take_line(m_line);
    m_decoder.finish();
  }

  [[nodiscard]] bool saw_test() const { return m_saw_test; }
  [[nodiscard]] bool saw_panic() const { return m_saw_panic; }
  /// What it said outside any test.
  [[nodiscard]] std::string remarks() const { return std::string(trim(m_remarks.text())); }

 private:
  void frame(std::string_view start, std::string_view test, std::string_view end = "") {
    m_decoder.feed(fmt::format("\x16{}{}{}\n", start, test, end));
  }

  void take_output(const std::string& test, std::string_view text) {
    if (trim(text).starts_with("=== ") || trim(text).starts_with("--- ")) {
      return;
    }
    m_saw_panic = m_saw_panic || text.starts_with("panic: ");
    if (test.empty()) {
      m_remarks.append(text);
    }
    frame("=== NAME  ", test);
    m_decoder.feed(text);
  }

  void take_line(const std::string& line) {
    const Json event = Json::parse(line).value_or(Json());
    const std::string action = event["Action"].text();
    const std::string test = event["Test"].text();
    m_elapsed = from_seconds(event["Elapsed"].number());
    if (action.empty() || action.ends_with("output")) {
      take_output(test, action.empty() ? line : event["Output"].text());
    } else if (test.empty()) {
      return;
    } else if (action == "run") {
      m_saw_test = true;
      frame("=== RUN   ", test);
    } else if (action == "pause" || action == "cont") {
      frame(action == "pause" ? "=== PAUSE " : "=== CONT  ", test);
    } else if (action == "pass" || action == "fail") {
      frame(action == "pass" ? "--- PASS: " : "--- FAIL: ", test, " (0s)");
    } else if (action == "skip") {
      frame("--- SKIP: ", test, " (0s)");
    }
  }

  Decoder m_decoder;
  std::string m_line;
  Duration m_elapsed{};
  Excerpt m_remarks{k_max_message};
  bool m_saw_test = false;
  bool m_saw_panic = false;
};

bool is_fuzz_target(const Node* test) {
  return function_of(*test).kind == Kind::fuzz;
}

}  // namespace

GotestRunner::GotestRunner(const Node& package, const Nodes& suites, Command command,
                           const Explainer& explainer)
    : m_package(package), m_command(std::move(command)), m_explainer(explainer) {
  for (const Node* suite : suites) {
    m_functions.push_back(suite);
    std::ranges::copy_if(suite->children, std::back_inserter(m_functions), is_fuzz_target);
  }
}

/// A filter's second level cannot serve both methods and seeds.
std::size_t GotestRunner::capacity(const Nodes& tests, bool /*everything*/) const {
  const auto other = std::ranges::find(tests, !is_fuzz_target(tests.front()), is_fuzz_target);
  return filter_capacity({tests.begin(), other});
}

Task<Ending> GotestRunner::run(const Batch& batch, Attempt& attempt) {
  Relay relay(m_package, m_functions, batch, attempt);
  EventStream events(relay);
  Launch launch{.command = m_command,
                .on_output = [&](std::string_view bytes) { events.feed(bytes); }};
  launch.command.arguments.push_back("-run=" + (is_fuzz_target(batch.tests.front())
                                                    ? seeds_pattern(batch.tests)
                                                    : single_run_pattern(batch.tests)));
  // It holds back a suite's events until the suite has ended, so only its own limits can apply.
  attempt.set_waiting(true);
  Ending ending;
  ending.exit = co_await attempt.execute(launch);
  events.finish();
  if (!ending.exit) {
    co_return ending;
  }
  ending.orderly = true;
  ending.cut_short = events.saw_panic();
  relay.conclude_suites(m_explainer);
  if (!ending.exit->ok() && (!relay.saw_failure() || ending.exit->code != 1)) {
    ending.fault = fmt::format("gotest {}{}:\n{}", ending.exit->describe(),
                               events.saw_test() ? "" : " before any test", events.remarks());
  }
  co_return ending;
}

}  // namespace assay::go
