#include "vscode/installation.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "node/package.hpp"

namespace assay::vscode {
namespace {

constexpr std::string_view k_server_entry = "out/server-main.js";

void read_product(const std::string& application, Installation& installation) {
  const std::string version = node::read_manifest(application).value_or(Json())["version"].text();
  installation.version = node::Version::parse(version);
  installation.is_insiders = contains(version, "insider");
  const auto product = read_file(application + "/product.json").and_then(Json::parse);
  installation.commit = product.value_or(Json())["commit"].text();
}

/// Each release of a server wants one version of Node, which its packages put beside it.
std::optional<Installation> server_in(const std::string& prefix, const Environment& environment) {
  for (const char* below : {".", "lib/vscode", "share/code-server/lib/vscode",
                            "lib/code-server/lib/vscode", "share/openvscode-server"}) {
    const std::string application = normal_path(join_path(prefix, below));
    if (!is_file(join_path(application, k_server_entry))) {
      continue;
    }
    std::string runtime = find_program("node", environment).value_or("node");
    for (const std::string& own :
         {prefix + "/bin/node", application + "/../node", application + "/node"}) {
      runtime = is_file(own) ? normal_path(own) : runtime;
    }
    const auto product = read_file(application + "/product.json").and_then(Json::parse);
    Installation server{.is_server = true,
                        .name = product.value_or(Json())["nameShort"].text(),
                        .command = {runtime, join_path(application, k_server_entry)}};
    server.name = server.name.empty() ? "server" : server.name;
    server.command_line = server.command;
    read_product(application, server);
    return server;
  }
  return std::nullopt;
}

std::optional<Installation> desktop_in(const std::string& folder) {
  for (const char* name :
       {"code", "code-insiders", "codium", "code-oss", "Code.exe", "Code - Insiders.exe"}) {
    if (const std::string program = join_path(folder, name); is_file(program)) {
      const std::string script = fmt::format("{}/bin/{}", folder, name);
      Installation desktop{.name = "desktop",
                           .command = {program},
                           .command_line = {is_file(script) ? script : program}};
      // Recent Windows archives put the application below a folder named after the commit.
      for (const char* pattern : {"*/resources/app", "resources/app"}) {
        for (const std::string& application : expand_pattern(folder, pattern)) {
          read_product(application, desktop);
        }
      }
      return desktop;
    }
  }
  return std::nullopt;
}

void add_downloads(const std::string& cache, const HostOptions& options,
                   std::vector<Installation>& found) {
  const std::string prefix = fmt::format("vscode-{}-", download_platform(options));
  for (const FolderEntry& entry : list_folder(cache)) {
    const std::string folder = join_path(cache, entry.name);
    if (entry.name.starts_with(prefix) && is_file(join_path(folder, k_complete_marker))) {
      if (auto desktop = desktop_in(folder)) {
        found.push_back(std::move(*desktop));
      }
    }
  }
}

}  // namespace

Result<Installation> installation_at(const std::string& path, const Environment& environment) {
  const std::string given =
      contains(path, "/") ? path : find_program(path, environment).value_or(path);
  const auto real = real_path(given);
  if (!real) {
    return fail("there is no VS Code at {}: give its executable, or the folder of a server", path);
  }
  const bool is_program = is_file(*real);
  const std::string folder(is_program ? parent_of(*real) : *real);
  // A launcher lies in bin/, and npm's code-server in out/node/.
  const std::string above(parent_of(folder));
  const bool is_launcher = name_of(folder) == "bin";
  const std::string prefix =
      is_launcher ? above : (name_of(above) == "out" ? std::string(parent_of(above)) : folder);
  if (auto server = server_in(prefix, environment)) {
    return *server;
  }
  auto desktop = desktop_in(prefix);
  if (desktop && (!is_program || is_launcher || desktop->command.front() == *real)) {
    return *desktop;
  }
  // A launcher such as snap's goes by the name that it is called by.
  if (is_program) {
    const std::string program =
        join_path(real_path(std::string(parent_of(given))).value_or(folder), name_of(given));
    return Installation{.name = "desktop", .command = {program}, .command_line = {program}};
  }
  return fail("{} holds neither VS Code nor a VS Code server: correct the path", path);
}

std::vector<Installation> installations(const HostOptions& options,
                                        const Environment& environment) {
  std::vector<Installation> found;
  // Within a VS Code server, PATH starts with scripts of these names that only talk to its window.
  const std::string whole_path = value_of(environment, "PATH");
  Strings folders;
  for (const auto folder : split(whole_path, ':')) {
    if (name_of(folder) != "remote-cli") {
      folders.emplace_back(folder);
    }
  }
  const Environment search{{"PATH", join(folders, ":")}};
  const auto add_program = [&](const char* name) {
    if (auto installation = installation_at(find_program(name, search).value_or(""), environment);
        installation && installation->version) {
      found.push_back(std::move(*installation));
    }
  };
  if (options.back_end != "server" && can_show_desktop(environment)) {
    add_downloads(cache_folder(options, environment), options, found);
    add_downloads(join_path(options.folder, ".vscode-test"), options, found);
    add_program("code");
  }
  if (options.back_end != "desktop") {
    add_program("code-server");
    add_program("openvscode-server");
  }
  return found;
}

std::string cache_folder(const HostOptions& options, const Environment& environment) {
  return options.cache.empty() ? join_path(user_cache_folder(environment), "assay/vscode")
                               : options.cache;
}

std::string download_platform(const HostOptions& options) {
  return options.platform.empty() ? platform_name() : options.platform;
}

bool has_display(const Environment& environment) {
  return !value_of(environment, "DISPLAY").empty() ||
         !value_of(environment, "WAYLAND_DISPLAY").empty();
}

bool can_show_desktop(const Environment& environment) {
  return has_display(environment) || find_program("Xvfb", environment);
}

Result<std::string> find_browser(const HostOptions& options, const Environment& environment) {
  if (!options.browser.empty()) {
    std::string path = contains(options.browser, "/")
                           ? options.browser
                           : find_program(options.browser, environment).value_or("");
    if (!is_file(path)) {
      return fail("there is no browser at {}: correct ASSAY_BROWSER or js.browser in assay.toml",
                  options.browser);
    }
    return path;
  }
  for (const char* name : {"chromium", "chromium-browser", "google-chrome", "google-chrome-stable",
                           "microsoft-edge"}) {
    if (auto path = find_program(name, environment)) {
      return *path;
    }
  }
  return fail(
      "a VS Code server needs Chromium or Chrome, and neither is on PATH: install one (on Debian, "
      "apt install chromium fonts-dejavu-core), or set ASSAY_BROWSER");
}

}  // namespace assay::vscode
