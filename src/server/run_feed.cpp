#include "server/run_feed.hpp"

#include "base/text/unicode.hpp"
#include "report/bench/measurement_text.hpp"
#include "report/flaky/flaky_report.hpp"
#include "report/style.hpp"

namespace assay::server {
namespace {

constexpr Duration k_batch_interval = std::chrono::milliseconds(25);
constexpr std::size_t k_batch_size = std::size_t{256} << 10;

std::string_view title_of(const RunOrder& order) {
  const RunOptions& options = order.options;
  if (is_staged(order.selection.purpose)) {
    return order.selection.purpose == Purpose::bench ? "Benchmarking" : "Fuzzing";
  }
  if (order.is_hunt) {
    return "Finding the cause";
  }
  if (options.only_discover) {
    return "Finding tests";
  }
  return options.debugging ? "Debugging tests" : "Running tests";
}

}  // namespace

RunFeed::RunFeed(Client& client, const RunOrder& order, TreeLink tree, Offers& offers,
                 Cancellation& cancellation)
    : m_client(client),
      m_order(order),
      m_tree(std::move(tree)),
      m_offers(offers),
      m_progress(client, order.progress_token, title_of(order), cancellation),
      m_lines(std::bind_front(&RunFeed::queue, this)),
      m_ticker(k_batch_interval, [this] { flush(); }) {}

void RunFeed::on_begin() {
  if (m_order.options.is_watching) {
    queue(JsonObject().text("type", "begin").json());
  }
}

void RunFeed::on_busy(const Node& node, std::string_view step) {
  m_tree.pin(node);
  if (step.empty()) {
    m_started.insert(&node);
  } else {
    m_step = fmt::format("{} {}", step, printable(node.label));
    queue(JsonObject().text("type", "step").text("id", node.id).text("step", step).json());
  }
}

void RunFeed::on_idle(const Node& node) {
  if (node.kind == Kind::group) {
    queue(JsonObject().text("type", "step").text("id", node.id).text_or_null("step", "").json());
  }
}

/// Otherwise a result brings its output, cut to a size that an editor can show.
void RunFeed::on_output(const Node* test, std::string_view bytes) {
  if (m_order.options.debugging) {
    if (test != nullptr) {
      m_tree.pin(*test);
    }
    queue(JsonObject()
              .text("type", "output")
              .text_or_null("id", test == nullptr ? std::string_view() : test->id)
              .text("text", bytes)
              .json());
  }
}

void RunFeed::on_result(const Node& node, const TestResult& result, bool counted) {
  m_tree.pin(node);
  m_started.erase(&node);
  m_step.clear();
  if (counted) {
    m_so_far.add(result);
  }
  m_lines.on_result(node, result, counted);
  if (result.measurement && !m_profile) {
    m_profile = result.measurement->profile;
  }
  if (m_order.name.empty() && result.search && !result.search->crashers.empty()) {
    m_client.show(Severity::warning, fmt::format("{} failed: {}", node.label, result.message));
  }
}

void RunFeed::on_stray_output(const Node& group, std::string_view text, bool has_failure) {
  if (!m_order.options.debugging) {
    m_tree.pin(group);
    m_lines.on_stray_output(group, text, has_failure);
  }
}

void RunFeed::on_diagnosis(const Diagnosis& diagnosis) {
  if (m_order.name.empty()) {
    m_client.show(diagnosis.failure ? Severity::warning : Severity::info,
                  diagnosis_in_brief(diagnosis));
  }
  m_lines.on_diagnosis(diagnosis);
}

void RunFeed::on_progress(const Node& fuzz_target, const FuzzProgress& search) {
  m_step = fmt::format("{}: {}", printable(fuzz_target.label), search_text(search));
  m_lines.on_progress(fuzz_target, search);
}

void RunFeed::on_host(const Node& group, const EditorVersion& host) {
  m_lines.on_host(group, host);
}

void RunFeed::on_debuggable(const Node& group, const DebugTarget& target) {
  m_lines.on_debuggable(group, target);
  if (target.release) {
    m_client.hold(target.held_process, target.release);
  }
}

void RunFeed::on_notice(std::string_view message) {
  if (!m_order.name.empty()) {
    m_lines.on_notice(message);
  } else if (!m_order.is_hunt) {
    m_client.show(Severity::info, message);
  }
}

void RunFeed::on_warning(std::string_view message) {
  m_order.name.empty() ? m_client.show(Severity::warning, message) : m_lines.on_warning(message);
}

void RunFeed::queue(std::string_view event) {
  if (!m_order.name.empty() && m_events.raw(trim(event)).bytes() > k_batch_size) {
    flush();
  }
}

void RunFeed::flush() {
  m_tree.flush();
  for (const Node* test : std::exchange(m_started, {})) {
    queue(JsonObject().text("type", "started").text("id", test->id).json());
  }
  if (!m_events.empty()) {
    m_client.notify(
        "assay/runEvents",
        JsonObject().raw("run", m_order.name).raw("events", std::exchange(m_events, {}).json()));
  }
  const std::string state = m_step.empty() && m_so_far.total() > 0 ? totals_of(m_so_far) : m_step;
  if (std::exchange(m_reported, state) != state) {
    m_progress.report(state);
  }
}

}  // namespace assay::server
