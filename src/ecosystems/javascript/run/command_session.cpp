#include "ecosystems/javascript/run/command_session.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/linux/proc_files.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/javascript/project/scripts.hpp"
#include "node/options.hpp"
#include "node/package.hpp"
#include "sessions/runtime.hpp"

namespace assay::javascript {
namespace {

constexpr std::string_view k_first_step = "0";
constexpr int k_spare_peer = Session::k_main_peer + 1;

std::string hook_path(const Session& session) {
  return join_path(session.folder(), "hook.cjs");
}

/// Sessions share the runtime, which learns from this file which of them it serves.
std::string hook_text(const std::string& runtime) {
  return fmt::format(
      R"js(if (require("node:worker_threads").isMainThread) {{
  process[Symbol.for("assay.hook")] = __filename;
  require({}.path);
}}
)js",
      JsonObject().text("path", join_path(runtime, "listen/hook.cjs")).json());
}

std::string shim_folder(const Session& session) {
  return join_path(session.folder(), "bin");
}

/// As runtime/javascript/listen/session.cjs knows it.
std::string hook_option(const Session& session) {
  return "--require " + node::option_word(hook_path(session));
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

Command with_hook(Command command, const Session& session, std::string_view step) {
  Environment& environment = command.environment;
  environment["NODE_OPTIONS"] += " " + hook_option(session);
  if (!is_bare_framework(command.arguments.back())) {
    environment["PATH"].insert(0, shim_folder(session) + ":");
  }
  environment["ASSAY_STEP"] = step;
  environment.erase("ASSAY_TOP");
  environment.erase("ASSAY_SCRIPT_OUTPUT");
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

bool can_wait(const Command& command) {
  static const Regex preloads(R"((^|\s)(-r|--(require|import|(experimental-)?loader|inspect)))");
  return is_bare_framework(command.arguments.back()) &&
         !preloads.found_in(value_of(command.environment, "NODE_OPTIONS"));
}

/// All that has shaped its process by the time that it waits.
Hash setup_of(const Command& command) {
  Hasher setup;
  setup.add(command.folder).add(join(command.arguments, "\n"));
  for (const auto& [name, value] : command.environment) {
    setup.add(name).add(value);
  }
  setup.add(read_file(join_path(command.folder, node::k_manifest)).value_or(""));
  for (const std::string_view word : split(command.arguments.back(), ' ')) {
    if (word.find_first_of("*?[") != std::string_view::npos) {
      const std::string pattern = replace_all(replace_all(word, "\"", ""), "'", "");
      setup.add(join(expand_pattern(command.folder, pattern), "\n"));
    }
  }
  return setup.value();
}

/// Nothing if the spare has ended instead. What a framework prints as it loads is of no test's.
Task<std::optional<Json>> next_question(Session& session) {
  std::optional<Message> message = co_await session.receive();
  while (message && message->kind == Message::Kind::output) {
    message = co_await session.receive();
  }
  co_return message && message->kind == Message::Kind::event ? std::optional(message->event)
                                                             : std::nullopt;
}

}  // namespace

CommandSession::CommandSession(const ProjectContext& context, std::string_view name)
    : m_cache(context.cache_folder()) {
  environment = context.services().environment();
  keys.name = fmt::format("{} command {}", context.root().id, name);
  // Tools such as nyc take every script within the project for one of its own.
  if (is_within(m_cache, context.services().root())) {
    m_cache.clear();
  }
}

Result<> CommandSession::furnish(const Session& session) const {
  return (m_cache.empty() ? unpack_runtime("javascript", session.folder())
                          : cache_runtime("javascript", m_cache))
      .and_then([&](const std::string& runtime) {
        return write_file(hook_path(session), hook_text(runtime));
      })
      .and_then([&] { return make_folders(shim_folder(session)); })
      .and_then([&] {
        return write_program(join_path(shim_folder(session), "node"), shim_text(session));
      });
}

Task<Result<>> CommandSession::launch(Session& session) const {
  session.open_to_all();
  if (Result<> furnished = furnish(session); !furnished || !m_spare) {
    co_return furnished;
  }
  Command command = with_hook(*m_spare, session, k_first_step);
  command.environment["ASSAY_SPARE"] = "main";
  co_return write_file(join_path(session.folder(), "last-worker.json"), m_worker).and_then([&] {
    return session.run(std::move(command));
  });
}

Task<Result<>> CommandSession::wake(Session& session, bool /*code_has_changed*/) const {
  if (!session.has_started_a_process()) {
    co_return session.is_alive() ? Result<>() : fail("{}", session.ending());
  }
  std::optional<Json> question = co_await next_question(session);
  if (question && (*question)["type"].text() == "spare") {
    session.send(k_spare_peer, JsonObject());
    question = co_await next_question(session);
  }
  co_return question && (*question)["isCurrent"].is_true()
      ? Result<>()
      : fail("the spare process is out of date");
}

void CommandSession::expect(const Command& command) {
  m_expected = command;
  keys.setup = setup_of(command);
}

Result<> CommandSession::start(Session& session, Command command, std::string_view step) {
  const std::optional<Command> expected = std::exchange(m_expected, std::nullopt);
  if (session.has_started_a_process() && expected && step == k_first_step &&
      command.arguments == expected->arguments && command.folder == expected->folder) {
    session.send(k_spare_peer, JsonObject());
    return {};
  }
  return session.run(with_hook(std::move(command), session, step));
}

void CommandSession::order_spare(const Session& session, const Command& command) {
  if (can_wait(command)) {
    m_spare = command;
    m_worker = read_file(join_path(session.folder(), "first-worker.json")).value_or("");
    keys.setup = setup_of(command);
    keys.needs_spare = true;
  }
}

}  // namespace assay::javascript
