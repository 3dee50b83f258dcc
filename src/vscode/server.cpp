#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/text/json_object.hpp"
#include "base/text/unicode.hpp"
#include "vscode/back_end.hpp"

namespace assay::vscode {
namespace {

/// The web workbench saves edits by itself, which would rewrite a project's fixtures. The others
/// keep the host off the network.
constexpr std::string_view k_settings = R"(
  "files.autoSave": "off",
  "workbench.startupEditor": "none",
  "workbench.enableExperiments": false,
  "extensions.autoCheckUpdates": false,
  "extensions.autoUpdate": false,
  "extensions.ignoreRecommendations": true,
  "json.schemaDownload.enable": false,
  "npm.fetchOnlinePackageInfo": false,
  "typescript.disableAutomaticTypeAcquisition": true,
)";

/// Of two equal keys the later counts, which is then the prepared one.
std::string with_own_settings(std::string_view prepared) {
  static const Regex start(R"(^(?:\s|//.*|/\*(?s:.*?)\*/)*\{)");
  const auto match = start.find(prepared);
  return fmt::format("{{{}{}", k_settings, match ? prepared.substr(match->front().size()) : "}");
}

/// A server opens several folders only through a file.
std::string workspace_of(const Stage& stage) {
  const Strings& all = stage.options.workspaces;
  if (const auto file = std::ranges::find_if_not(all, is_folder); file != all.end()) {
    return *file;
  }
  return all.size() > 1 ? stage.user_data + "/tests.code-workspace" : join(all, "");
}

Result<> write_workspace(const Stage& stage) {
  JsonArray folders;
  for (const std::string& folder : stage.options.workspaces) {
    folders.add(JsonObject().text("path", folder));
  }
  const std::string file = workspace_of(stage);
  return is_within(file, stage.user_data)
             ? write_file(file, JsonObject().raw("folders", folders.json()).json())
             : Result<>();
}

/// Desktop arguments that ask for what a fresh profile on a server has anyway.
bool is_moot(std::string_view argument) {
  return split(argument, '=').front() != "--disable-extension" &&
         std::ranges::any_of(
             std::initializer_list<std::string_view>{"--disable-", "--skip-", "--no-",
                                                     "--new-window", "--profile-temp",
                                                     "--enable-proposed-api", "--sync"},
             [&](std::string_view start) { return argument.starts_with(start); });
}

std::string address_of(const Stage& stage, const std::string& port, const std::string& token) {
  const std::string remote = "vscode-remote://127.0.0.1:" + port;
  const auto entry = [](std::string_view key, std::string_view value) {
    return fmt::format(R"(["{}","{}"])", key, value);
  };
  Strings payload{
      entry("extensionDevelopmentPath", remote + percent_encoded(stage.extensions.front())),
      entry("extensionTestsPath", remote + percent_encoded(stage.runtime + "/host/bridge.cjs")),
      entry("skipWelcome", "true"), entry("skipReleaseNotes", "true")};
  if (std::ranges::any_of(stage.options.flags, [](const std::string& each) {
        return each.starts_with("--enable-proposed-api");
      })) {
    payload.push_back(entry("enableProposedApi", ""));
  }
  const std::string workspace = workspace_of(stage);
  const std::string window = workspace.empty() ? "ew=true"
                                               : (is_folder(workspace) ? "folder=" : "workspace=") +
                                                     percent_encoded(workspace);
  return fmt::format("http://127.0.0.1:{}/?tkn={}&{}&payload={}", port, token, window,
                     percent_encoded("[" + join(payload, ",") + "]"));
}

class Server final : public BackEnd {
 public:
  [[nodiscard]] Result<> furnish(const Stage& stage) const override {
    Result<> done = write_workspace(stage);
    const std::string settings =
        with_own_settings(read_text(stage.user_data + "/User/settings.json").value_or(""));
    for (const char* scope : {"/Machine", "/User"}) {
      const std::string folder = stage.user_data + scope;
      done = done.and_then([&] { return make_folders(folder); }).and_then([&] {
        return write_file(folder + "/settings.json", settings);
      });
    }
    // A server takes one extension under development. The others are linked in as installed.
    for (std::size_t index = 1; index < stage.extensions.size() && done; ++index) {
      done = make_symbolic_link(stage.extensions[index],
                                fmt::format("{}/linked-{}", stage.extensions_folder, index));
    }
    return done;
  }

  [[nodiscard]] Strings profile_arguments(const Stage& stage) const override {
    return {"--server-data-dir", std::string(parent_of(stage.user_data))};
  }

  Task<Result<>> start(Session& session, const Stage& stage) const override {
    const auto browser = find_browser(stage.options, stage.environment);
    if (!browser) {
      co_return fail(browser.error());
    }
    for (const std::string& argument : stage.options.flags) {
      if (!is_moot(argument)) {
        session.warn(
            fmt::format("a VS Code server cannot take the launch argument '{}'", argument));
      }
    }
    const std::string token = random_token();
    session.conceal(token);
    if (auto started = start_server(session, stage, token); !started) {
      co_return started;
    }
    static const Regex bound(R"(bound to 127\.0\.0\.1:(\d+)\D)");
    const std::optional<std::string> port = co_await session.await_log(bound);
    if (!port) {
      co_return fail("{}", session.ending());
    }
    // Any user can read a command line, so the token reaches the browser through a private file.
    const std::string page = session.folder() + "/open.html";
    co_return write_file(page, fmt::format(R"(<script>location.replace("{}")</script>)",
                                           address_of(stage, *port, token)))
        .and_then([&] { return start_browser(session, stage, *browser, page); });
  }

 private:
  Result<> start_server(Session& session, const Stage& stage, const std::string& token) const {
    const std::string token_file = session.folder() + "/token";
    const Strings& own = stage.installation.command;
    // The server hands Node's options on to its Extension Host.
    Command command{
        {own.front(), "--require", stage.runtime + "/host/preload.cjs", own.back(), "--host",
         "127.0.0.1", "--port", "0", "--connection-token-file", token_file, "--telemetry-level",
         "off", "--user-data-dir", stage.user_data, "--extensions-dir", stage.extensions_folder,
         "--disable-workspace-trust", "--force-disable-user-env", "--enable-smoke-test-driver"},
        stage.options.folder,
        stage.environment};
    append(command.arguments, profile_arguments(stage));
    command.environment["EXTENSIONS_GALLERY"] = "{}";
    // Without this folder, the server's sockets go into the session's.
    command.environment.erase("XDG_RUNTIME_DIR");
    return write_file(token_file, token).and_then([&] {
      return session.spawn("the VS Code server", std::move(command));
    });
  }

  static Result<> start_browser(Session& session, const Stage& stage, const std::string& browser,
                                const std::string& page) {
    Command command{
        {browser, "--headless", "--no-sandbox", "--disable-gpu", "--disable-quic",
         "--disable-dev-shm-usage", "--no-first-run", "--no-proxy-server",
         "--disable-background-networking", "--disable-component-update", "--disable-sync",
         "--disable-background-timer-throttling", "--disable-backgrounding-occluded-windows",
         "--disable-renderer-backgrounding", "--password-store=basic", "--window-size=1280,1024",
         "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
         "--user-data-dir=" + session.folder() + "/browser", "file://" + percent_encoded(page)},
        session.folder(),
        stage.environment};
    for (const char* name : {"HOME", "XDG_CONFIG_HOME", "XDG_CACHE_HOME"}) {
      command.environment[name] = session.folder();
    }
    return session.spawn("the browser", std::move(command), Session::Output::last_words);
  }
};

}  // namespace

const BackEnd& server_back_end() {
  static const Server server;
  return server;
}

}  // namespace assay::vscode
