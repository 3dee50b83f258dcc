#include <algorithm>

#include "cli/commands.hpp"
#include "engine/fuzz/triage.hpp"
#include "report/bench/crasher_report.hpp"

namespace assay::cli {
namespace {

template <class Item>
using CrasherWork = std::function<Task<Result<CrasherOutcome<Item>>>(WarmState&, const RunScope&)>;

template <class Outcome>
Task<Result<RunOutcome>> keep_outcome(Task<Outcome> work, Outcome& outcome) {
  outcome = co_await work;
  co_return RunOutcome();
}

/// `show` prints a finding, and says whether all is well with it.
template <class Item>
Result<ExitCode> carry_out_on_crashers(const Invocation& invocation, const CrasherWork<Item>& work,
                                       const std::function<bool(const Item&)>& show) {
  RunRequest request = invocation.request();
  request.loads_every_project = true;
  Result<LoadedRun> loaded = load_now(std::move(request));
  if (!loaded) {
    return fail(loaded.error());
  }
  TextReport steps = invocation.text_report(Stream::errors, TextReport::Detail::failures);
  Result<CrasherOutcome<Item>> outcome;
  static_cast<void>(
      invocation.run(*loaded, steps, [&](WarmState& warm_state, const RunScope& scope) {
        return keep_outcome(work(warm_state, scope), outcome);
      }));
  for (const std::string& warning : loaded->workspace->flush()) {
    invocation.warn(warning);
  }
  if (!outcome) {
    return fail(outcome.error());
  }
  const bool is_well =
      std::ranges::count_if(outcome->findings, show) == std::ssize(outcome->findings);
  if (!outcome->unmatched.empty()) {
    invocation.explain_no_match(outcome->unmatched, !loaded->projects.empty());
  } else if (outcome->findings.empty() && !invocation.arguments.json && !outcome->interrupted) {
    invocation.console.write(Stream::output, "No crasher is pending.\n");
  }
  if (outcome->interrupted || !is_well) {
    return outcome->interrupted ? ExitCode::interrupted : ExitCode::failed;
  }
  return outcome->unmatched.empty() ? ExitCode::passed : ExitCode::no_match;
}

}  // namespace

Result<ExitCode> triage_command(const Invocation& invocation) {
  const Style style = invocation.style(Stream::output);
  return carry_out_on_crashers<Crasher>(invocation, triage, [&](const Crasher& crasher) {
    invocation.console.write(Stream::output, invocation.arguments.json
                                                 ? crasher_as_json(crasher).line()
                                                 : crasher_as_text(crasher, style));
    return crasher.state() == Crasher::State::fixed;
  });
}

Result<ExitCode> promote_command(const Invocation& invocation) {
  const Style style = invocation.style(Stream::output);
  const auto work = [](WarmState& warm_state, const RunScope& scope) {
    return promote(warm_state, scope, nullptr);
  };
  return carry_out_on_crashers<Promotion>(invocation, work, [&](const Promotion& promotion) {
    if (!promotion.place) {
      complain(invocation.console, promotion_as_text(promotion, style));
    }
    if (invocation.arguments.json || promotion.place) {
      invocation.console.write(Stream::output, invocation.arguments.json
                                                   ? promotion_as_json(promotion).line()
                                                   : promotion_as_text(promotion, style));
    }
    return promotion.place.has_value();
  });
}

}  // namespace assay::cli
