#include "vscode/extension_host.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "node/inspector.hpp"
#include "node/package.hpp"
#include "node/package_files.hpp"
#include "sessions/runtime.hpp"
#include "vscode/back_end.hpp"
#include "vscode/choice.hpp"
#include "vscode/profile.hpp"

namespace assay::vscode {
namespace {

Task<Result<>> install(Session& session, const Stage& stage, const BackEnd& back_end,
                       Strings arguments) {
  Command command{stage.installation.command_line, stage.options.folder, stage.environment};
  append(command.arguments, back_end.profile_arguments(stage));
  append(command.arguments, {"--user-data-dir", stage.user_data});
  append(command.arguments, arguments);
  const Captured done = co_await session.capture(std::move(command));
  if (!done.ok()) {
    co_return fail("{}:\n{}{}", done.failure("the installer of extensions"), done.output,
                   trim(done.errors));
  }
  co_return Result<>();
}

/// An editor sets these for the programs that it starts, or they would lead to the user's profile.
bool ties_to_an_editor(std::string_view name) {
  return name == "ELECTRON_RUN_AS_NODE" ||
         (consume(name, "VSCODE_") && is_one_of(name, {"AMD_ENTRYPOINT",
                                                       "APPDATA",
                                                       "CLI",
                                                       "CODE_CACHE_PATH",
                                                       "CRASH_REPORTER_PROCESS_TYPE",
                                                       "CWD",
                                                       "ESM_ENTRYPOINT",
                                                       "EXTENSIONS",
                                                       "EXTHOST_WILL_SEND_SOCKET",
                                                       "HANDLES_SIGPIPE",
                                                       "HANDLES_UNCAUGHT_ERRORS",
                                                       "INSPECTOR_OPTIONS",
                                                       "IPC_HOOK",
                                                       "IPC_HOOK_CLI",
                                                       "L10N_BUNDLE_LOCATION",
                                                       "NLS_CONFIG",
                                                       "PARENT_PID",
                                                       "PID",
                                                       "PIPE_LOGGING",
                                                       "PORTABLE",
                                                       "PROXY_URI",
                                                       "VERBOSE_LOGGING"}));
}

class ExtensionHost final : public SessionRecipe {
 public:
  ExtensionHost(HostOptions options, std::vector<Extension> extensions)
      : m_options(std::move(options)), m_extensions(std::move(extensions)) {}

  Task<Result<>> launch(Session& session) const override {
    const Result<Choice> choice =
        co_await choose(session, m_options, m_extensions.front(), environment);
    if (!choice) {
      co_return fail(choice.error());
    }
    const Installation& installation = choice->installation;
    session.host = {.name = installation.name,
                    .version = installation.version ? installation.version->text() : "unknown",
                    .back_end = installation.is_server ? "server" : "desktop",
                    .asked = choice->asked};
    const BackEnd& back_end = installation.is_server ? server_back_end() : desktop_back_end();
    Stage stage{m_options, installation, host_environment(session), session.folder() + "/data",
                session.folder() + "/extensions"};
    if (Result<> staged = co_await set_stage(session, stage, back_end); !staged) {
      co_return staged;
    }
    limit_startup(session);
    const Result<> started = co_await back_end.start(session, stage);
    if (!started && session.is_alive()) {
      co_return started;
    }
    const std::optional<Json> hello = co_await session.await_event("hello");
    session.limit({}, "");
    co_return hello ? Result<>() : fail_to_start(session);
  }

  Task<Result<>> wake(Session& session, bool code_has_changed) const override {
    JsonObject order;
    order.text("type", "wake");
    if (const auto& debugging = m_options.debugging) {
      order.raw("debug", node::inspector_order(*debugging));
    }
    if (!m_options.debugging || !m_options.debugging->wait) {
      limit_startup(session);
    }
    session.send(Session::k_main_peer, order);
    const std::optional<Json> awake = co_await session.await_event("awake");
    session.limit({}, "");
    if (!awake || !session.host) {
      co_return fail_to_start(session);
    }
    if (const std::string problem = (*awake)["problem"].text(); !problem.empty()) {
      co_return fail("{}\n{}", problem, account_of(session));
    }
    if (code_has_changed && (*awake)["loadedEarly"].is_true()) {
      co_return fail("the spare host has loaded older code");
    }
    session.host->version = (*awake)["version"].text();
    if (session.host->version == session.host->asked) {
      session.host->asked.clear();
    }
    co_return Result<>();
  }

  [[nodiscard]] std::string explain_end(const Session& session) const override {
    static const Regex exit(
        R"(Extension [Hh]ost (?:Process|with pid \d+) exited with code: (\w+), signal: (\w+))");
    const std::string log = session.log_tail();
    if (const auto match = exit.find(log)) {
      return is_one_of(match->at(2), {"null", "unknown"})
                 ? fmt::format("the Extension Host exited with code {}", match->at(1))
                 : fmt::format("the Extension Host was killed by {}", match->at(2));
    }
    return "the Extension Host ended: " + session.ending();
  }

 private:
  [[nodiscard]] Environment host_environment(const Session& session) const {
    Environment own = environment;
    std::erase_if(own, [](const auto& variable) { return ties_to_an_editor(variable.first); });
    own["TMPDIR"] = session.folder();
    for (const auto& [name, value] : m_options.variables) {
      own.erase(name);
      if (value) {
        own[name] = *value;
      }
    }
    return own;
  }

  Task<Result<>> set_stage(Session& session, Stage& stage, const BackEnd& back_end) const {
    std::vector<Extension> extensions = m_extensions;
    if (!m_options.vsix.empty()) {
      const Result<Extension> candidate = co_await unpack_candidate(session, stage, back_end);
      if (!candidate) {
        co_return fail(candidate.error());
      }
      extensions.front() = *candidate;
    }
    Strings told;
    for (const Extension& extension : extensions) {
      const auto entry = extension.entry();
      if (!entry && m_options.needs_main) {
        co_return fail(entry.error());
      }
      stage.extensions.push_back(extension.folder);
      told.push_back(JsonObject()
                         .text("id", extension.id)
                         .text("folder", extension.folder)
                         .text("entry", entry.value_or(""))
                         .text("missingEntry", entry ? "" : entry.error().message)
                         .json());
    }
    stage.environment["ASSAY_EXTENSIONS"] = "[" + join(told, ",") + "]";
    if (m_options.records_coverage) {
      stage.environment["ASSAY_COVERAGE"] = "1";
    } else {
      stage.environment.erase("ASSAY_COVERAGE");
    }
    // The desktop can activate an extension before it loads the bridge.
    if (m_options.records_coverage && !stage.installation.is_server) {
      stage.environment["NODE_V8_COVERAGE"] = session.folder() + "/early-coverage";
    }
    if (Result<> copied = co_await copy_profile(session, stage); !copied) {
      co_return copied;
    }
    const Result<> furnished =
        unpack_runtime("javascript", session.folder()).and_then([&](const std::string& runtime) {
          stage.runtime = runtime;
          return back_end.furnish(stage);
        });
    if (!furnished) {
      co_return furnished;
    }
    co_return co_await install_others(session, stage, back_end, extensions);
  }

  Task<Result<Extension>> unpack_candidate(Session& session, const Stage& stage,
                                           const BackEnd& back_end) const {
    const std::string folder = session.folder() + "/candidate";
    Strings arguments{"--extensions-dir", folder, "--do-not-include-pack-dependencies",
                      "--install-extension", m_options.vsix};
    if (const Result<> installed = co_await install(session, stage, back_end, std::move(arguments));
        !installed) {
      co_return fail("{} could not be installed, so package it again: {}", m_options.vsix,
                     installed.error().message);
    }
    const Strings found = expand_pattern(folder, lowercase(m_extensions.front().id) + "-*");
    if (found.size() != 1) {
      co_return fail("{} is not a package of {}: give the right file", m_options.vsix,
                     m_extensions.front().id);
    }
    co_return read_extension(found.front());
  }

  Task<Result<>> install_others(Session& session, const Stage& stage, const BackEnd& back_end,
                                const std::vector<Extension>& extensions) const {
    Strings wanted = m_options.installs;
    if (m_options.installs_dependencies) {
      for (const Extension& extension : extensions) {
        std::ranges::copy_if(
            extension.dependencies, std::back_inserter(wanted), [&](const std::string& id) {
              return std::ranges::count(extensions, id, &Extension::id) == 0 &&
                     std::ranges::none_of(m_options.installs, [&](const std::string& given) {
                       return contains(lowercase(given), lowercase(id));
                     });
            });
      }
    }
    if (wanted.empty()) {
      co_return Result<>();
    }
    session.notify("installing " + join(wanted, ", "));
    Strings arguments{"--extensions-dir", stage.extensions_folder};
    for (const std::string& each : wanted) {
      append(arguments, {"--install-extension", each});
    }
    const Result<> installed = co_await install(session, stage, back_end, std::move(arguments));
    co_return installed ? installed
                        : fail(
                              "{}\nOffline, give .vsix files to --install-extensions, with "
                              "--skip-extension-dependencies",
                              installed.error().message);
  }

  void limit_startup(Session& session) const {
    session.limit(
        m_options.startup_limit,
        fmt::format(
            "it did not connect within {}; js.startup_timeout in assay.toml raises the limit",
            format_duration(m_options.startup_limit)));
  }

  static std::string account_of(const Session& session) {
    const std::string log = session.log_tail();
    return fmt::format("{}\n{}", log.empty() ? "It logged nothing." : "Its last lines:\n" + log,
                       facts_for_report(session));
  }

  static tl::unexpected<Error> fail_to_start(const Session& session) {
    return fail("the Extension Host did not start: {}\n{}", session.ending(), account_of(session));
  }

  HostOptions m_options;
  std::vector<Extension> m_extensions;
};

/// The workbench reads manifests, grammars and the like as it starts. Scripts wait for the waking.
void add_inputs(const InputRecord& record, Hasher& setup, Hasher& code) {
  for (const auto& [input, content, stamp] : record.inputs) {
    if (!node::is_surely_test(input.path)) {
      const bool is_code = node::is_script(input.path) || input.path.ends_with(".map") ||
                           input.path.ends_with(".d.ts");
      // What changed while it was being read equals nothing.
      (is_code ? code : setup)
          .add(input.path)
          .add(content == k_no_hash ? random_token() : to_hex(content));
    }
  }
}

Result<> check_installation(const HostOptions& options, const Extension& extension,
                            const Environment& environment) {
  if (const auto version = wanted_release(options, extension).version()) {
    if (Result<> fits = check_version(*version, extension); !fits) {
      return fits;
    }
  }
  const auto choice = choose_installed(options, extension, environment);
  if (may_download(options, environment)) {
    return {};
  }
  if (!choice || !choice->installation.is_server) {
    return choice.map([](const Choice&) {});
  }
  return find_browser(options, environment).map([](const std::string&) {});
}

}  // namespace

std::string facts_for_report(const Session& session) {
  return fmt::format("For a bug report: assay {}, {}, {}. Nothing has been sent anywhere.",
                     ASSAY_VERSION, platform_name(),
                     session.host.value_or(EditorVersion()).title());
}

std::vector<Input> inputs_of(const HostOptions& options) {
  std::vector<Input> inputs;
  for (const std::string& folder : options.extensions) {
    std::ranges::move(node::inputs_of_extension(folder), std::back_inserter(inputs));
  }
  Strings files = options.installs;
  files.push_back(options.vsix);
  std::erase_if(files, [](const std::string& each) { return !is_absolute(each); });
  for (const std::string& workspace : options.workspaces) {
    files.push_back(is_folder(workspace) ? workspace + "/.vscode" : workspace);
  }
  if (!options.user_data.empty()) {
    files.push_back(options.user_data + "/User/settings.json");
  }
  std::ranges::transform(files, std::back_inserter(inputs),
                         [](const std::string& path) { return Input{path}; });
  return inputs;
}

Result<std::shared_ptr<const SessionRecipe>> extension_host(std::string name, HostOptions options,
                                                            const InputRecord& inputs,
                                                            const Environment& environment) {
  std::vector<Extension> extensions;
  for (const std::string& folder : options.extensions) {
    const auto extension = real_path(folder).and_then(read_extension);
    const bool may_lack_main = !options.needs_main || (extensions.empty() && !options.vsix.empty());
    if (const auto entry = extension.and_then(
            [&](const Extension& read) { return may_lack_main ? "" : read.entry(); });
        !entry) {
      return fail(entry.error());
    }
    extensions.push_back(*extension);
  }
  if (extensions.empty()) {
    return fail("no extension is named for the host to load: give extensionDevelopmentPath");
  }
  const Result<> usable =
      check_installation(options, extensions.front(), environment).and_then([&] {
        return options.debugging ? node::check_port(*options.debugging) : Result<>();
      });
  if (!usable) {
    return fail(usable.error());
  }
  Hasher setup;
  Hasher code;
  add_inputs(inputs, setup.add(options.identity).add(options.records_coverage ? 1 : 0), code);
  // A second host could not have the debugger's port.
  const bool lasts = !options.debugging && !options.records_coverage;
  const bool is_reused = lasts && options.is_reused;
  const bool needs_spare = !options.debugging && !is_reused;
  auto recipe = std::make_shared<ExtensionHost>(std::move(options), std::move(extensions));
  recipe->keys = {std::move(name), setup.value(), code.value(), lasts, needs_spare, !is_reused};
  recipe->environment = environment;
  return recipe;
}

}  // namespace assay::vscode
