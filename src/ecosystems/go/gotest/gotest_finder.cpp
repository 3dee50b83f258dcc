#include "ecosystems/go/gotest/gotest_finder.hpp"

namespace assay::go {
namespace {

SuggestedFix offer_of(const ModuleSetup& setup, std::string message, std::string action,
                      std::string_view version) {
  Command command = setup.command(tool_declaration(version));
  command.folder = setup.route_rules().use.folder;
  return {
      .message = std::move(message), .action = std::move(action), .command = std::move(command)};
}

}  // namespace

Task<Result<GotestCli>> find_gotest(RunServices& services, const ModuleSetup& setup,
                                    const Settings& settings) {
  Result<GotestCli> cli = choose_gotest(setup.route_rules().use, setup.toolchain().go,
                                        gotest_setting(settings, services.users_root()));
  if (!cli || !cli->is_unchecked) {
    co_return cli;
  }
  Command command{cli->command, setup.folder(), setup.environment()};
  command.arguments.emplace_back("version");
  const Captured printed = co_await services.capture(command, Duration::zero());
  if (!printed.ok()) {
    co_return fail("{}\n{}", printed.failure(fmt::format("gotest, {},", cli->origin)),
                   trim(printed.errors));
  }
  co_return check_gotest_version(*cli, printed.output).and_then([&] { return cli; });
}

Task<Result<Strings>> gotest_for(ProjectContext& context, const ModuleSetup& setup) {
  RunServices& services = context.services();
  const Result<GotestCli> cli = co_await find_gotest(services, setup, context.settings());
  if (!cli) {
    if (!services.is_stopping() && gotest_setting(context.settings(), services.root()).empty()) {
      context.offer(offer_of(setup, cli.error().message, "Upgrade", "latest"));
    }
    co_return fail(cli.error());
  }
  if (const std::string& pin = setup.route_rules().use.pin; cli->could_be_tool) {
    SuggestedFix offer =
        offer_of(setup,
                 fmt::format("gotest starts sooner as a tool of the module: run `go {}`",
                             join(tool_declaration(pin), " ")),
                 "Declare the Tool", pin);
    offer.is_hint = true;
    context.offer(offer);
  }
  co_return cli->command;
}

}  // namespace assay::go
