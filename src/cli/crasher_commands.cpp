#include <algorithm>

#include "cli/commands.hpp"
#include "engine/triage.hpp"
#include "report/crasher_report.hpp"

namespace assay::cli {
namespace {

template <class Finding>
using CrasherWork = std::function<Task<Result<CrasherOutcome<Finding>>>(Owner&, const RunRequest&)>;

/// `show` prints a finding, and says whether all is well with it.
template <class Finding>
Result<ExitCode> carry_out_on_crashers(const Invocation& invocation,
                                       const CrasherWork<Finding>& work,
                                       const std::function<bool(const Finding&)>& show) {
  auto projects = invocation.workspace.load({});
  TextReport steps = invocation.text_report(Stream::errors, TextReport::Detail::failures);
  Result<CrasherOutcome<Finding>> outcome;
  invocation.carry_out(projects, invocation.arguments.run, steps,
                       [&](Owner& owner, const RunRequest& request) {
                         return await_into(work(owner, request), outcome);
                       });
  for (const std::string& warning : invocation.workspace.settle()) {
    invocation.warn(warning);
  }
  if (!outcome) {
    return fail(outcome.error());
  }
  const bool is_well =
      std::ranges::count_if(outcome->findings, show) == std::ssize(outcome->findings);
  if (!outcome->unmatched.empty()) {
    invocation.explain_no_match(outcome->unmatched, !projects.empty());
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
  const auto work = [](Owner& owner, const RunRequest& request) {
    return promote(owner, request, nullptr);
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
