#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "cli/commands.hpp"
#include "cli/selectors.hpp"

namespace assay::cli {
namespace {

bool takes_control_codes(Stream stream) {
  return is_terminal(stream) && value_of(own_environment(), "TERM") != "dumb";
}

Task<> run_once(LoadedRun& loaded, RunObserver& observer, Cancellation& cancellation,
                const Service::Work& work, Result<RunOutcome>& outcome) {
  Service service(false);
  outcome = co_await service.run(loaded, observer, cancellation, work);
  co_await service.sessions().close_all();
}

}  // namespace

void complain(Console& console, std::string_view message) {
  console.write(Stream::errors, fmt::format("assay: {}\n", printable_block(message)));
}

ByteSink Invocation::writer(Stream stream) const {
  return [this, stream](std::string_view text) { console.write(stream, text); };
}

Style Invocation::style(Stream stream) const {
  const std::string_view staged = arguments.purpose == Purpose::bench ? "bench" : "fuzz";
  return {.has_colour = !arguments.ci && takes_control_codes(stream) &&
                        value_of(own_environment(), "NO_COLOR").empty(),
          .folder = normal_path(arguments.folder.value_or(".")),
          .current = current,
          .command = is_staged(arguments.purpose) ? staged : "run"};
}

TextReport Invocation::text_report(Stream stream, TextReport::Detail detail) const {
  return {{.style = style(stream),
           .workspace = workspace.root(),
           .detail = detail,
           .is_live = !arguments.ci && !arguments.run.debugging && takes_control_codes(stream),
           .echoes_output = arguments.run.debugging.has_value()},
          writer(stream),
          [this](std::string_view message) { warn(message); }};
}

void Invocation::warn(std::string_view message) const {
  complain(console, fmt::format("warning: {}", message));
}

void Invocation::name_left_out(const std::vector<LeftOut>& left_out) const {
  if (!left_out.empty()) {
    warn(left_out_line(left_out));
  }
}

RunRequest Invocation::request() const {
  return {.folder = workspace.root(),
          .environment = own_environment(),
          .selection = selection,
          .options = arguments.run};
}

Result<LoadedRun> load_now(RunRequest request) {
  Service service(false);
  Result<LoadedRun> loaded;
  run_loop(await_into(service.load(std::move(request)), loaded));
  return loaded;
}

Result<RunOutcome> Invocation::run(LoadedRun& loaded, RunObserver& observer,
                                   const Service::Work& work) const {
  Cancellation cancellation;
  const InterruptWatch signals([&] { cancellation.request(); });
  const Console::ClosureWatch reader(console, [&] { cancellation.request(); });
  Result<RunOutcome> outcome;
  run_loop(run_once(loaded, observer, cancellation, work, outcome));
  return outcome;
}

void Invocation::explain_no_match(const std::vector<Selector>& unmatched, bool has_projects,
                                  std::string_view absence) const {
  const std::string_view noun = noun_of(selection.purpose);
  for (const Selector& selector : unmatched) {
    complain(console, explain_mismatch(selector, workspace.root(), noun));
  }
  if (!unmatched.empty()) {
    return;
  }
  if (!has_projects) {
    complain(console, fmt::format("found no tests in {}: see `assay doctor`", workspace.root()));
  } else if (!absence.empty()) {
    complain(console, why_nothing_runs(selection.purpose, absence));
  } else if (selection.failed) {
    complain(
        console,
        fmt::format("no selected {} failed in its last run, or those that did are gone", noun));
  } else {
    complain(console, why_nothing_runs(selection.purpose, "") + ": see `assay list`");
  }
}

}  // namespace assay::cli
