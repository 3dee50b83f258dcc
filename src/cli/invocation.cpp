#include "base/paths.hpp"
#include "base/unicode.hpp"
#include "cli/commands.hpp"
#include "cli/selectors.hpp"

namespace assay::cli {
namespace {

bool takes_control_codes(Stream stream) {
  return is_terminal(stream) && value_of(own_environment(), "TERM") != "dumb";
}

Task<> run_once(RunRequest request, Result<RunOutcome>& outcome) {
  Owner owner(false);
  outcome = co_await run_tests(owner, request);
  co_await owner.sessions.close_all();
}

}  // namespace

void complain(Console& console, std::string_view message) {
  console.write(Stream::errors, fmt::format("assay: {}\n", printable_block(message)));
}

ByteSink Invocation::writer(Stream stream) const {
  return [this, stream](std::string_view text) { console.write(stream, text); };
}

Style Invocation::style(Stream stream) const {
  return {.has_colour = !arguments.ci && takes_control_codes(stream) &&
                        value_of(own_environment(), "NO_COLOR").empty(),
          .folder = normal_path(arguments.folder)};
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

Result<RunOutcome> Invocation::run(std::vector<LoadedProject>& projects, const RunOptions& options,
                                   RunObserver& observer) const {
  Cancellation cancellation;
  const InterruptWatch signals([&] { cancellation.request(); });
  const Ticker reader(std::chrono::milliseconds(100), [&] {
    if (console.is_closed()) {
      cancellation.request();
    }
  });
  Result<RunOutcome> outcome;
  run_loop(run_once({workspace, projects, selection, options, observer, cancellation}, outcome));
  return outcome;
}

void Invocation::explain_no_match(const std::vector<std::size_t>& unmatched, bool has_projects,
                                  std::string_view absence) const {
  for (const std::size_t index : unmatched) {
    complain(console, explain_mismatch(selection.selectors[index], workspace.root()));
  }
  if (!unmatched.empty()) {
    return;
  }
  if (!has_projects) {
    complain(console, fmt::format("found no tests in {}: see `assay doctor`", workspace.root()));
  } else if (!absence.empty()) {
    complain(console, fmt::format("no selected test can run. {}", absence));
  } else if (selection.failed) {
    complain(console, "no selected test failed in its last run");
  } else {
    complain(console, "the selection matches no test: see `assay list`");
  }
}

}  // namespace assay::cli
