#include "ecosystems/javascript/run/command_driver.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/javascript/run/command_run.hpp"
#include "ecosystems/javascript/run/runtime_driver.hpp"
#include "node/inspector.hpp"
#include "vscode/extension_host.hpp"

namespace assay::javascript {
namespace {

class CommandDriver final : public RuntimeDriver {
 public:
  CommandDriver(const CommandTests& program, ProjectContext& context)
      : RuntimeDriver(context), m_program(program) {}

  ListingStep list() override {
    if (!m_program.is_chosen) {
      return Listing{.form = Listing::Form::left_out};
    }
    return Listing{.form =
                       m_program.uses_host ? Listing::Form::on_slow_load : Listing::Form::on_load};
  }

  bool take_tree(const Node& node, const std::function<Nodes()>& selected) override {
    m_first_scope.emplace(m_program, context(), node, selected());
    return false;
  }

  Task<Plan> plan(Nodes /*tests*/, Nodes /*passed_over*/) override {
    if (m_program.has_only_steps && m_first_scope && m_first_scope->needs_nothing()) {
      co_return Plan();
    }
    const auto& debugging = services().run_options().debugging;
    if (const Result<> free = debugging ? node::check_port(*debugging) : Result<>(); !free) {
      co_return Plan{.problem = Refusal{free.error().message}};
    }
    // A project's configurations share its fixtures. Most frameworks have workers of their own.
    co_return Plan::of({.runner = shared_from_this(),
                        .locks = {"project"},
                        .slots = m_program.uses_host ? k_slots_of_a_host : 1,
                        .exclusive = !m_program.is_light && !m_program.uses_host});
  }

  Result<Launch> launch(const Batch& batch, EventSink& events) override {
    if (!m_first_scope) {
      return fail("its tests have not been listed");
    }
    if (batch.is_sequel && m_scope) {
      m_scope->go_on(batch);
    } else {
      m_scope.emplace(*m_first_scope);
    }
    if (batch.has_quarantine) {
      m_scope->note_quarantine();
    }
    const std::shared_ptr<TestEvents> tests = follow_tests(
        batch, events, {.lists_in_parts = true, .runs_everything = m_scope->runs_everything()});
    const auto run = std::make_shared<CommandRun>(m_program, context(), *m_scope, events, tests,
                                                  order_for(batch, *m_scope), variables());
    return SessionLaunch{
        .recipe = run->recipe(),
        .converse = [run](Session& session, const AwaitDebugger&) { return run->follow(session); },
        .collect = [this, tests] { return collect(tests); }};
  }

 private:
  std::string order_for(const Batch& batch, const CommandScope& scope) {
    const Project& project = context().project();
    Strings sources;
    for (const std::string& source : project.sources) {
      sources.push_back(services().files().absolute(source));
    }
    const bool is_whole =
        scope.breadth() == CommandScope::Breadth::whole || scope.runs_everything();
    const bool may_cache =
        !is_whole && !context().records_coverage() && !services().run_options().debugging;
    return options_for(batch)
        .text("compileCache", may_cache ? join_path(context().cache_folder(), "compiled") : "")
        .object("project", JsonObject()
                               .text("folder", services().files().absolute(project.name.folder))
                               .texts("sources", sources))
        .flag("isWhole", is_whole)
        .flag("isForTests",
              scope.breadth() == CommandScope::Breadth::narrow && !scope.awaits_a_step())
        .raw("host", m_program.host)
        .json();
  }

  [[nodiscard]] Environment variables() const {
    const RunOptions& options = services().run_options();
    const Environment& inherited = services().environment();
    Environment added;
    if (options.is_ci == true && value_of(inherited, "CI").empty()) {
      added["CI"] = "true";
    }
    if (options.debugging && options.debugging->client_attaches) {
      // Node would otherwise print how to attach.
      added["NODE_OPTIONS"] = value_of(inherited, "NODE_OPTIONS") + " --inspect-publish-uid=http";
    }
    return added;
  }

  const CommandTests& m_program;
  /// Each round of a repeated run starts from it.
  std::optional<CommandScope> m_first_scope;
  std::optional<CommandScope> m_scope;
};

}  // namespace

std::shared_ptr<Driver> make_command_driver(const CommandTests& program, ProjectContext& context) {
  return std::make_shared<CommandDriver>(program, context);
}

}  // namespace assay::javascript
