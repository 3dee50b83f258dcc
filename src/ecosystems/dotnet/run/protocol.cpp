#include "ecosystems/dotnet/run/protocol.hpp"

#include "base/fs/files.hpp"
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

bool has_file(const Assembly& assembly, std::string_view name) {
  return is_file(join_path(parent_of(assembly.report.assembly), name));
}

Command program_command(const Assembly& assembly, const Strings& arguments) {
  const RunCommand& program = assembly.program;
  Command command{program.start, program.folder, assembly.run_settings.variables};
  append(command.arguments, arguments);
  command.environment.insert(program.variables.begin(), program.variables.end());
  command.environment.insert(assembly.environment.begin(), assembly.environment.end());
  return command;
}

Error start_failure(const Session& session, const Assembly& assembly) {
  return {fmt::format("{} before it had listed its tests:\n{}\nTo see it fail alone: {} {}",
                      session.ending(), trim(session.log_tail()),
                      assembly.report.needs_mono() ? "mono" : "dotnet",
                      shorten_path(assembly.report.assembly, assembly.root))};
}

}  // namespace assay::dotnet
