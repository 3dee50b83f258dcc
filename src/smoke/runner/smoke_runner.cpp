#include "smoke/runner/smoke_runner.hpp"

#include <deque>
#include <ranges>
#include <set>

#include "base/fs/paths.hpp"
#include "base/process/suspension.hpp"
#include "base/text/regex.hpp"
#include "smoke/runner/log_format.hpp"
#include "smoke/runner/recipes.hpp"
#include "smoke/sandbox/sandbox.hpp"

namespace assay::smoke {
namespace {

/// Under each of the profile's unusual conditions, a hook gets so many of its inputs.
constexpr std::size_t k_inputs_for_a_condition = 3;

struct Calls {
  std::string hook;
  std::deque<std::string> inputs;
};

/// The calls under one condition. It takes a new activation for each session that they cost.
struct Round {
  /// Empty for the usual ones.
  Condition condition;
  std::deque<Calls> calls;
  bool has_begun = false;
};

class SmokeRunner {
 public:
  SmokeRunner(const Subject& subject, const SmokeClient& client)
      : m_subject(subject),
        m_options(subject.options),
        m_client(client),
        m_harness(subject, {std::bind_front(&SmokeRunner::log, this),
                            std::bind_front(&SmokeRunner::warn, this)}) {}

  Task<Result<SmokeReport>> run() {
    const auto start = active_now();
    const SmokeClient::Use first = std::bind_front(&SmokeRunner::begin, this);
    const SmokeClient::Use further = std::bind_front(&SmokeRunner::go_on, this);
    Result<> done = co_await m_client.lend(sandbox::recipe(m_subject.environment), first);
    while (done && !m_rounds.empty() && !m_client.is_stopping()) {
      done = co_await m_client.lend(recipe_for(m_subject), further);
    }
    if (!done && !m_client.is_stopping()) {
      co_return fail(done.error());
    }
    std::ranges::stable_sort(m_report.records, {}, [this](const SmokeRecord& record) {
      return std::ranges::find(m_hooks, record.hook) - m_hooks.begin();
    });
    m_report.duration = active_now() - start;
    co_return std::move(m_report);
  }

 private:
  void log(std::string_view text) const {
    m_client.log(m_calling, log_lines(m_report.extension_id, text));
  }

  /// Each activation repeats them.
  void warn(std::string_view message) {
    if (m_warnings.emplace(message).second) {
      m_client.warning(message);
    }
  }

  Task<Result<>> begin(Session& session) {
    const Result<Inspection> inspection = co_await m_harness.inspect(session);
    if (!inspection) {
      co_return fail(inspection.error());
    }
    std::ranges::for_each(inspection->warnings, std::bind_front(&SmokeRunner::warn, this));
    m_report = {inspection->id, inspection->version, m_subject.profile.title()};
    m_conditions = inspection->conditions;
    if (const auto parts = split(m_options.place, '+'); parts.size() > 1) {
      const auto wanted = std::ranges::find(m_conditions, parts[1], &Condition::place);
      if (wanted == m_conditions.end()) {
        co_return fail("--input: the corpus has no condition {}", parts[1]);
      }
      m_rounds.front().condition = *wanted;
    }
    if (!m_subject.profile.runs_in_sandbox()) {
      co_return Result<>();
    }
    co_return co_await go_on(session);
  }

  Task<Result<>> go_on(Session& session) {
    session.callbacks.warning = m_harness.callbacks().warning;
    while (!m_rounds.empty() && !m_client.is_stopping()) {
      Round& round = m_rounds.front();
      Result<> done = co_await activate(session, round);
      while (done && !round.calls.empty() && session.is_alive()) {
        done = co_await call(session, round);
      }
      if (!done || !round.calls.empty()) {
        co_return done;
      }
      if (round.condition.place.empty() && m_options.place.empty()) {
        plan_conditions();
      }
      m_rounds.pop_front();
      co_await deactivate(session);
      // Only a realm can start from nothing again.
      if (!session.is_alive() || !m_subject.profile.runs_in_sandbox()) {
        break;
      }
    }
    co_return Result<>();
  }

  Task<Result<>> activate(Session& session, Round& round) {
    m_calling = k_activation;
    session.send(Session::k_main_peer, m_harness.load_order({round.condition.place}));
    const Result<Outcome> outcome =
        co_await m_harness.await_outcome(session, m_subject.activation_limit());
    Json hooks;
    if (outcome && session.is_alive()) {
      hooks =
          (co_await m_harness.await_answer(session, m_subject.activation_limit())).value_or(Json());
    }
    if (!outcome || hooks["type"].text() == "broken") {
      co_return (outcome ? m_harness.outcome_of(hooks, session, {}) : outcome).map([](auto&&) {});
    }
    const bool is_active = hooks["isActive"].is_true();
    if (!std::exchange(round.has_begun, true) || !is_active) {
      keep(*outcome, std::string(k_activation), std::string(k_no_input), round);
    }
    if (m_hooks.empty() && !m_client.is_stopping()) {
      m_report.is_active = is_active;
      plan(hooks, round);
    }
    for (; !is_active && !round.calls.empty(); round.calls.pop_front()) {
      skip(round.calls.front().hook, round, "the extension was not activated");
    }
    co_return Result<>();
  }

  void plan(const Json& hooks, Round& round) {
    m_hooks = {std::string(k_activation)};
    for (const Json& hook : hooks["hooks"].items()) {
      m_hooks.push_back(hook["id"].text());
      if (hook["reportedId"].is_text()) {
        m_report.reported_ids[m_hooks.back()] = hook["reportedId"].text();
      }
    }
    const Strings chosen = m_client.choose(m_hooks, m_report.is_active);
    const std::string& extension = m_report.extension_id;
    const std::string only = m_options.place.substr(0, m_options.place.find('+'));
    for (const Json& hook : hooks["hooks"].items()) {
      const Strings inputs = hook["inputs"].texts();
      Calls calls{hook["id"].text(), {inputs.begin(), inputs.end()}};
      std::erase_if(calls.inputs,
                    [&](const auto& input) { return !only.empty() && input != only; });
      if (calls.inputs.empty() || std::ranges::count(chosen, calls.hook) == 0 ||
          (!m_options.hooks.empty() && !is_among(m_options.hooks, calls.hook, extension))) {
        continue;
      }
      is_among(m_options.excluded, calls.hook, extension)
          ? skip(calls.hook, round, "it is excluded")
          : round.calls.push_back(std::move(calls));
    }
  }

  /// Only what has passed can show that a condition breaks it. A hook may work on what another has
  /// read, so all get their turn.
  void plan_conditions() {
    for (const Condition& condition : m_conditions) {
      if (!m_report.is_active || !m_used.contains(condition.field)) {
        continue;
      }
      Round& round = m_rounds.emplace_back(Round{condition});
      for (const std::string& hook : m_hooks) {
        auto passed = m_passed[hook];
        std::ranges::stable_partition(passed, [&](const auto& each) {
          return std::ranges::count(each.second, condition.field) > 0;
        });
        passed.resize(
            std::min(passed.size(), condition.is_own ? passed.size() : k_inputs_for_a_condition));
        if (!passed.empty() && hook != k_activation) {
          const auto inputs = std::views::keys(passed);
          round.calls.push_back({hook, {inputs.begin(), inputs.end()}});
        }
      }
    }
  }

  /// Those of the round's first hook, until they are made or the session is lost.
  Task<Result<>> call(Session& session, Round& round) {
    auto& [hook, inputs] = round.calls.front();
    m_calling = hook;
    session.send(Session::k_main_peer, JsonObject()
                                           .text("type", "call")
                                           .text("hook", hook)
                                           .texts("inputs", {inputs.begin(), inputs.end()}));
    for (bool is_sound = true; is_sound && !inputs.empty(); inputs.pop_front()) {
      const Result<Outcome> outcome =
          co_await m_harness.await_outcome(session, m_subject.call_limit());
      if (!outcome) {
        co_return fail(outcome.error());
      }
      keep(*outcome, hook, inputs.front(), round);
      is_sound = !outcome->has_cost_session;
    }
    if (!inputs.empty() && ++m_losses[hook] == m_subject.profile.restarts()) {
      skip(hook, round,
           fmt::format("it has cost {}, so it is not called on the other {}",
                       count_of(m_losses[hook], "host"), count_of(inputs.size(), "input")));
      inputs.clear();
    }
    if (inputs.empty()) {
      round.calls.pop_front();
    }
    co_return Result<>();
  }

  Task<> deactivate(Session& session) {
    if (session.is_alive()) {
      m_calling = k_activation;
      session.send(Session::k_main_peer, JsonObject().text("type", "unload"));
      const Json answer =
          (co_await m_harness.await_answer(session, m_subject.activation_limit())).value_or(Json());
      if (answer["type"].text() != "unloaded") {
        session.stop("it was lost");
      }
    }
  }

  void keep(Outcome outcome, const std::string& hook, const std::string& input,
            const Round& round) {
    if (m_client.is_stopping()) {
      return;
    }
    m_used.insert(outcome.uses.begin(), outcome.uses.end());
    if (round.condition.place.empty() && outcome.record.verdict == Verdict::passed) {
      m_passed[hook].emplace_back(input, std::move(outcome.uses));
    }
    outcome.record.hook = hook;
    outcome.record.place =
        round.condition.place.empty() ? input : input + "+" + round.condition.place;
    outcome.record.condition = round.condition.title;
    m_report.records.push_back(std::move(outcome.record));
  }

  void skip(const std::string& hook, const Round& round, std::string why) {
    keep({{.message = std::move(why)}}, hook, std::string(k_no_input), round);
  }

  const Subject& m_subject;
  const SmokeOptions& m_options;
  const SmokeClient& m_client;
  Harness m_harness;
  SmokeReport m_report;
  std::deque<Round> m_rounds{Round()};
  Strings m_hooks;
  std::string m_calling;
  std::set<std::string> m_warnings;
  std::vector<Condition> m_conditions;
  std::set<std::string> m_used;
  /// By hook: each input that has passed under the usual conditions, with those that it has met.
  std::map<std::string, std::vector<std::pair<std::string, Strings>>> m_passed;
  std::map<std::string, int> m_losses;
};

}  // namespace

Task<Result<SmokeReport>> run_smoke(const Subject& subject, const SmokeClient& client) {
  SmokeRunner smoker(subject, client);
  co_return co_await smoker.run();
}

bool is_among(const Strings& patterns, const std::string& hook, const std::string& extension_id) {
  const std::string name = hook.substr(hook.find(':') + 1);
  const std::string kind = hook.substr(0, hook.size() - name.size());
  // A menu's item has its menu between its kind and its own name.
  const std::string own = hook.substr(hook.rfind(':') + 1);
  const std::string scope = hook.substr(0, hook.size() - own.size());
  const std::string prefix = extension_id + ".";
  Strings forms{hook, name, prefix + name, kind + prefix + name};
  if (kind == "contextMenu:") {
    append(forms, {own, kind + own, prefix + own, scope + prefix + own});
  }
  return std::ranges::any_of(patterns, [&](const std::string& pattern) {
    return std::ranges::any_of(forms, [&](const std::string& form) {
      return form == pattern || matches_pattern(form, pattern);
    });
  });
}

}  // namespace assay::smoke
