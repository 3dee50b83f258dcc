#include "smoke/runner/live_sandbox.hpp"

#include "smoke/sandbox/sandbox.hpp"

namespace assay::smoke {

Task<Result<Inspection>> LiveSandbox::open() {
  const auto session = Session::open(m_subject.environment);
  if (!session) {
    co_return fail(session.error());
  }
  m_session = *session;
  m_session->callbacks.warning = m_harness.callbacks().warning;
  const auto recipe = sandbox::recipe(m_subject.environment);
  if (const Result<> launched = co_await recipe->launch(*m_session); !launched) {
    co_return fail(launched.error());
  }
  Result<Inspection> inspection = co_await m_harness.inspect(*m_session);
  m_listening.start(listen());
  co_return inspection;
}

Task<> LiveSandbox::listen() {
  for (bool goes_on = true; goes_on;) {
    const std::optional<Json> event = co_await m_harness.next(*m_session);
    goes_on = event.has_value();
    if (m_is_active && !m_is_asking) {
      m_is_active = false;
      m_on_loss(m_harness.outcome_of(event, *m_session, {}).value_or(Outcome()).record);
    } else if (event) {
      m_answers.put(*event);
    }
  }
  m_answers.close();
}

Task<std::optional<Json>> LiveSandbox::await_answer(Duration limit) {
  m_is_asking = true;
  Harness::expect_answer(*m_session, limit);
  const std::optional<Json> answer = co_await m_answers.take();
  Harness::relax(*m_session);
  m_is_asking = false;
  co_return answer;
}

Task<Result<SmokeRecord>> LiveSandbox::await_record(Duration limit) {
  const std::optional<Json> answer = co_await await_answer(limit);
  const Result<Outcome> outcome = m_harness.outcome_of(answer, *m_session, limit);
  m_is_active = m_is_active && outcome && !outcome->has_cost_session;
  co_return outcome.map([](const Outcome& known) { return known.record; });
}

Task<Result<SmokeRecord>> LiveSandbox::activate(std::string kept) {
  m_session->send(Session::k_main_peer,
                  m_harness.load_order({.is_live = true, .kept = std::move(kept)}));
  Result<SmokeRecord> record = co_await await_record(m_subject.activation_limit());
  if (record && m_session->is_alive()) {
    const std::optional<Json> hooks = co_await await_answer(m_subject.activation_limit());
    m_is_active = hooks && (*hooks)["isActive"].is_true();
  }
  co_return record;
}

Task<Result<SmokeRecord>> LiveSandbox::invoke(std::string hook, std::string value) {
  JsonObject order;
  order.text("type", "invoke").text("hook", hook);
  m_session->send(Session::k_main_peer, value.empty() ? order : order.raw("value", value));
  co_return co_await await_record(m_subject.call_limit());
}

Task<Result<SmokeRecord>> LiveSandbox::hear_panel(std::string order) {
  m_session->send(Session::k_main_peer, JsonObject().text("type", "panel").raw("order", order));
  co_return co_await await_record(m_subject.call_limit());
}

void LiveSandbox::stop() {
  m_is_active = false;
  if (m_session) {
    m_session->stop("it was stopped");
  }
}

Task<std::optional<std::string>> LiveSandbox::close() {
  std::optional<std::string> kept;
  if (m_session && is_active()) {
    m_session->send(Session::k_main_peer, JsonObject().text("type", "unload"));
    const Json answer = (co_await await_answer(m_subject.activation_limit())).value_or(Json());
    if (answer["type"].text() == "unloaded") {
      kept = answer["kept"].dump();
    }
  }
  stop();
  co_await m_listening.join();
  if (m_session) {
    co_await m_session->close();
  }
  co_return kept;
}

}  // namespace assay::smoke
