#include "ecosystems/javascript/run/command_session.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "sessions/runtime.hpp"

namespace assay::javascript {
namespace {

std::string shim_folder(const Session& session) {
  return join_path(session.folder(), "bin");
}

/// As runtime/javascript/listen/session.cjs knows it.
std::string hook_option(const Session& session) {
  const std::string hook = join_path(session.folder(), "javascript/listen/hook.cjs");
  return fmt::format(R"(--require "{}")",
                     replace_all(replace_all(hook, "\\", "\\\\"), "\"", "\\\""));
}

/// A `node` for scripts that set NODE_OPTIONS themselves. It starts the next one on PATH.
std::string shim_text(const Session& session) {
  return fmt::format(R"sh(#!/bin/sh
assay_hook={} assay_shims={}
case $NODE_OPTIONS in *"$assay_hook"*) ;; *) export NODE_OPTIONS="$NODE_OPTIONS $assay_hook" ;; esac
exec "$(PATH=${{PATH##*"$assay_shims":}} command -v node)" "$@"
)sh",
                     shell_line({hook_option(session)}), shell_line({shim_folder(session)}));
}

class CommandSession final : public SessionRecipe {
 public:
  Task<Result<>> launch(Session& session) const override {
    session.open_to_all();
    co_return unpack_runtime("javascript", session.folder())
        .and_then(
            [&](const std::string& /*runtime*/) { return make_folders(shim_folder(session)); })
        .and_then([&] {
          return write_program(join_path(shim_folder(session), "node"), shim_text(session));
        });
  }

  Task<Result<>> wake(Session& /*session*/, bool /*code_has_changed*/) const override {
    co_return Result<>();
  }
};

}  // namespace

std::shared_ptr<const SessionRecipe> command_session(const Environment& environment) {
  auto recipe = std::make_shared<CommandSession>();
  recipe->environment = environment;
  return recipe;
}

Command with_hook(Command command, const Session& session, std::string_view step) {
  Environment& environment = command.environment;
  environment["NODE_OPTIONS"] += " " + hook_option(session);
  environment["PATH"].insert(0, shim_folder(session) + ":");
  environment["ASSAY_STEP"] = step;
  environment.erase("ASSAY_TOP");
  // If assay itself runs in a test, this would mark every process as a file of node:test's.
  environment.erase("NODE_TEST_CONTEXT");
  if (command.arguments.size() == 3 && command.arguments[1] == "-c") {
    command.arguments[2].insert(0, "export ASSAY_TOP=$$; ");
  }
  // The Vitest plugin borrows its hosts from this same program.
  environment["ASSAY_BINARY"] = own_program();
  environment["npm_config_update_notifier"] = "false";
  // A task that comes from a cache has run no test, and a narrowed one must not get into a cache.
  environment.insert({{"TURBO_FORCE", "true"},
                      {"TURBO_CACHE_DIR", join_path(session.folder(), "turbo")},
                      {"TURBO_REMOTE_CACHE_READ_ONLY", "true"},
                      {"NX_SKIP_NX_CACHE", "true"},
                      {"NX_DAEMON", "false"}});
  return command;
}

}  // namespace assay::javascript
