#include "base/process/environment.hpp"

#include <unistd.h>
#include <uv.h>

#include <random>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "base/text/text.hpp"

namespace assay {

Environment own_environment() {
  Environment environment;
  for (char* const* entry = environ; *entry != nullptr; ++entry) {
    const std::string_view text = *entry;
    if (const auto equals = text.find('='); equals != std::string_view::npos) {
      environment.emplace(text.substr(0, equals), text.substr(equals + 1));
    }
  }
  return environment;
}

std::string value_of(const Environment& environment, std::string_view name) {
  const auto found = environment.find(name);
  return found == environment.end() ? "" : found->second;
}

std::optional<std::string> find_program(std::string_view name, const Environment& environment) {
  const std::string folders = value_of(environment, "PATH");
  for (const auto folder : split(folders, ':')) {
    std::string path = join_path(folder, name);
    if (is_absolute(folder) && is_program(path)) {
      return path;
    }
  }
  return std::nullopt;
}

std::string temporary_folder(const Environment& environment) {
  const std::string folder = value_of(environment, "TMPDIR");
  return is_absolute(folder) ? folder : "/tmp";
}

std::string user_cache_folder(const Environment& environment) {
  const std::string folder = value_of(environment, "XDG_CACHE_HOME");
  return folder.empty() ? join_path(value_of(environment, "HOME"), ".cache") : folder;
}

int own_process() {
  return getpid();
}

unsigned own_user() {
  return geteuid();
}

bool is_running(int process) {
  return process > 0 && uv_kill(process, 0) != UV_ESRCH;
}

bool is_incidental_variable(std::string_view name) {
  static const Regex incidental(
      "^(_|PWD|OLDPWD|SHLVL|STY|WINDOW|WINDOWID|GPG_TTY|TERM_SESSION_ID|WT_SESSION|INVOCATION_ID|"
      "JOURNAL_STREAM|SYSTEMD_EXEC_PID|DBUS_SESSION_BUS_ADDRESS|ASSAY_STATE_DIR|TMUX|TMUX_PANE)$|"
      "^(SSH|VSCODE|XDG_SESSION|GNOME_TERMINAL|KONSOLE|KITTY|WEZTERM|ITERM|ALACRITTY|ZELLIJ|ATUIN|"
      "STARSHIP)_");
  return incidental.found_in(name);
}

std::string platform_name() {
  uv_utsname_t system{};
  uv_os_uname(&system);
  const std::string machine =
      replace_all(replace_all(system.machine, "x86_64", "x64"), "aarch64", "arm64");
  return fmt::format("{}-{}", lowercase(system.sysname), machine);
}

std::string random_token() {
  std::random_device source;
  return fmt::format("{:08x}{:08x}{:08x}{:08x}", source(), source(), source(), source());
}

int processor_count() {
  return static_cast<int>(uv_available_parallelism());
}

}  // namespace assay
