#include "base/terminal/foreground.hpp"

#include <unistd.h>
#include <array>
#include <csignal>
#include <memory>

#include "base/async/loop.hpp"
#include "base/async/uv_handle.hpp"
#include "base/process/command_strings.hpp"

namespace assay {
namespace {

int foreground_programs = 0;

struct ForegroundEnd {
  Exit exit;
  Latch reached;
};

}  // namespace

Task<Result<Exit>> run_in_foreground(const Command& command) {
  CommandStrings strings(command);
  std::array<uv_stdio_container_t, 3> descriptors{};
  for (int number = 0; uv_stdio_container_t & each : descriptors) {
    each = {.flags = UV_INHERIT_FD, .data = {.fd = number++}};
  }
  const auto on_exit = [](uv_process_t* process, std::int64_t code, int signal) {
    auto& ending = *static_cast<ForegroundEnd*>(process->data);
    ending.exit = {static_cast<int>(code), signal};
    ending.reached.open();
  };
  const uv_process_options_t options{.exit_cb = on_exit,
                                     .file = command.arguments.front().c_str(),
                                     .args = strings.argv(),
                                     .env = strings.envp(),
                                     .cwd = command.folder.c_str(),
                                     .stdio_count = static_cast<int>(descriptors.size()),
                                     .stdio = descriptors.data()};
  const std::unique_ptr<uv_process_t, void (*)(uv_process_t*)> process(new uv_process_t,
                                                                       close_and_delete);
  if (const int error = uv_spawn(main_loop(), process.get(), &options); error != 0) {
    co_return fail("cannot start {}: {}", command.arguments.front(), uv_strerror(error));
  }
  ForegroundEnd ending;
  process->data = &ending;
  ++foreground_programs;
  const InterruptWatch requests_to_end([&] { uv_process_kill(process.get(), SIGTERM); });
  co_await ending.reached.wait();
  --foreground_programs;
  co_return ending.exit;
}

bool has_foreground_program() {
  return foreground_programs > 0;
}

bool has_keyboard() {
  return isatty(STDIN_FILENO) != 0;
}

}  // namespace assay
