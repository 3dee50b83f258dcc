#include "ecosystems/dotnet/run/protocol.hpp"

#include "base/fs/paths.hpp"

namespace assay::dotnet {

std::string Request::wires() const {
  JsonArray array;
  for (const TestCase* test : cases) {
    array.raw(test->wire);
  }
  return array.json();
}

DotNetRecipe::DotNetRecipe(const Assembly& assembly) {
  environment = assembly.environment;
  Hasher setup;
  for (const auto& [name, value] : environment) {
    setup.add(name).add(value);
  }
  keys.setup = setup.value();
  // Most runners do not say when a test starts, so silence is the only sign of a hang.
  least_idle_limit = std::chrono::seconds(10);
}

Command program_command(const Assembly& assembly, std::string folder) {
  Command command{{assembly.dotnet, assembly.report.assembly},
                  std::move(folder),
                  assembly.run_settings.variables};
  command.environment.insert(assembly.environment.begin(), assembly.environment.end());
  return command;
}

Error start_failure(const Session& session, const Assembly& assembly) {
  return {fmt::format("{} before it had listed its tests:\n{}\nTo see it fail alone: dotnet {}",
                      session.ending(), trim(session.log_tail()),
                      shorten_path(assembly.report.assembly, assembly.root))};
}

}  // namespace assay::dotnet
