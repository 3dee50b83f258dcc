#include "ecosystems/javascript/build/compile.hpp"

#include <algorithm>

#include <unordered_set>
#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

Task<InputRecord> survey(RunServices& services, const std::string& folder,
                         const InputRecord& earlier) {
  std::vector<Input> inputs;
  co_await offload([&] { inputs = node::inputs_of_package(folder); });
  co_return co_await services.fingerprint(std::move(inputs), WallClock::now(), earlier);
}

/// What else changed during the steps is their output. A source that did may not be in it.
void doubt_edited_sources(const Project& project, const InputRecord& before, InputRecord& after) {
  const std::unordered_set<std::string_view> sources(project.sources.begin(),
                                                     project.sources.end());
  for (HashedInput& now : after.inputs) {
    const HashedInput* old = before.find(now.input.path);
    if (sources.contains(now.input.path) && (old == nullptr || old->content != now.content)) {
      now.content = k_no_hash;
    }
  }
}

Task<std::optional<TestResult>> run_steps(RunServices& services, const std::string& folder,
                                          const std::vector<Strings>& steps) {
  for (const Strings& step : steps) {
    Command command{step, folder, services.environment()};
    command.environment["npm_config_update_notifier"] = "false";
    Excerpt output;
    const OutputSinks sinks{.output = [&](std::string_view bytes) { output.append(bytes); }};
    const Result<Exit> exit = co_await services.run_tool(command, sinks);
    if (!exit || !exit->ok()) {
      const std::string text = printable_block(output.text());
      const std::string how =
          exit ? fmt::format("`{}` {}", replace_all(join(step, " "), " --silent", ""),
                             exit->describe())
               : exit.error().message;
      TestResult failure = TestResult::errored(
          Reason::build, excerpt_of(fmt::format("{}\n{}", how, trim(text)), k_max_message));
      failure.location = first_error_in(text, folder);
      failure.location.file = shorten_path(failure.location.file, services.root());
      co_return failure;
    }
  }
  co_return std::nullopt;
}

}  // namespace

Location first_error_in(std::string_view output, const std::string& folder) {
  // tsc writes `file(line,column)` or `file:line:column`, as bundlers do.
  static const Regex place(R"(^\s*(.+?\.[cm]?[jt]sx?)[(:](\d+)[,:]\d+)");
  for (const auto line : split_lines(output)) {
    if (const auto match = place.find(line)) {
      if (std::string file = normal_path(join_path(folder, match->at(1))); is_file(file)) {
        return {std::move(file), parse_int(match->at(2)).value_or(0)};
      }
    }
  }
  return {};
}

Task<std::optional<InputRecord>> compile(RunServices& services, ProjectContext& context,
                                         const std::vector<Strings>& steps) {
  const std::string folder = services.files().absolute(context.project().name.folder);
  Hasher recipe;
  recipe.add(folder).add(value_of(services.environment(), "NODE_ENV"));
  for (const Strings& step : steps) {
    recipe.add(join(step, "\n"));
  }
  const Lease lock = co_await services.lock(folder);
  const BuildRecord last = (co_await context.last_build()).value_or(BuildRecord());
  BuildRecord build{.recipe = recipe.value()};
  build.inputs = co_await survey(services, folder, last.inputs);
  const bool is_needed = co_await context.is_needed(build.inputs);
  if (!is_needed) {
    co_return std::nullopt;
  }
  const bool is_current = last.recipe == build.recipe && last.inputs.is_known() &&
                          last.inputs.digest() == build.inputs.digest();
  if (!steps.empty() && !is_current) {
    const Lease slot = co_await services.build_slot();
    const Lease step = context.show("compiling");
    if (const std::optional<TestResult> failure = co_await run_steps(services, folder, steps)) {
      build.recipe = k_no_hash;
      context.use_build(build);
      context.fail(context.root(), *failure);
      co_return std::nullopt;
    }
    const InputRecord before = std::move(build.inputs);
    build.inputs = co_await survey(services, folder, before);
    doubt_edited_sources(context.project(), before, build.inputs);
  }
  context.use_build(build);
  co_return build.inputs;
}

}  // namespace assay::javascript
