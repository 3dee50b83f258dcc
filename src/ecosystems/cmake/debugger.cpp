#include "ecosystems/cmake/debugger.hpp"

#include "base/fs/paths.hpp"
#include "base/text/json_object.hpp"

namespace assay::cmake {
namespace {

constexpr std::string_view k_default_type = "cppdbg";

DebugTarget target_of(const std::string& type, const Command& command, int pid) {
  const std::string& name = command.arguments.front();
  JsonObject configuration;
  configuration.text("type", type)
      .text("request", "attach")
      .text("program", contains(name, "/") ? join_path(command.folder, name)
                                           : find_program(name, command.environment).value_or(name))
      .text("cwd", command.folder);
  if (type == k_default_type) {
    configuration.text("processId", std::to_string(pid)).text("MIMode", "gdb");
  } else {
    configuration.number("pid", pid);
  }
  const std::string process = std::to_string(pid);
  return {.configuration = configuration.json(),
          .client = contains(type, "lldb") ? Strings{"lldb", "-p", process}
                                           : Strings{"gdb", "-q", "-p", process}};
}

}  // namespace

NativeDebugger::NativeDebugger(const Settings& settings)
    : m_type(settings.get<std::string>("debugger")) {
  if (m_type.empty()) {
    m_type = k_default_type;
  }
}

void NativeDebugger::hold(ProcessLaunch& launch, EventSink& events) const {
  launch.command.is_held = true;
  launch.on_held = [type = m_type, command = launch.command, &events](int pid) {
    events.emit(event::Debuggable{target_of(type, command, pid)});
  };
}

}  // namespace assay::cmake
