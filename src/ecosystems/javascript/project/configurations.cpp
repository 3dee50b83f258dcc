#include "ecosystems/javascript/project/configurations.hpp"

#include "base/fs/paths.hpp"
#include "base/text/json_object.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "node/package.hpp"
#include "sessions/runtime.hpp"

namespace assay::javascript {
namespace {

constexpr Duration k_evaluation_limit = std::chrono::minutes(1);

/// A name with no slash is left for PATH to resolve.
std::string resolved(const std::string& path, const std::string& root, bool may_be_a_name) {
  return may_be_a_name && !contains(path, "/") ? path : normal_path(join_path(root, path));
}

Result<std::string> request_for(RunServices& services, const ProjectContext& context) {
  const Settings& settings = context.settings();
  const auto window = settings.get<std::string>("window");
  if (!is_one_of(window, {"", "folder", "empty", "both"})) {
    return fail("'{}' is not a kind of window: give folder, empty or both", window);
  }
  Strings sources;
  for (const std::string& source : context.project().sources) {
    sources.push_back(services.files().absolute(source));
  }
  const std::string folder = services.files().absolute(context.project().name.folder);
  return host_settings(settings, services.root()).map([&](const std::string& overrides) {
    return JsonObject()
        .text("folder", folder)
        .flag("hasTestScript", has_test_script(node::read_manifest(folder).value_or(Json())))
        .texts("sources", sources)
        .texts("arguments", services.run_options().arguments)
        .texts("labels", settings.get<Strings>("labels"))
        .texts("versions", settings.get<Strings>("versions"))
        .text("window", window)
        .text("scratch", context.cache_folder() + "/scripts")
        .raw("host", overrides)
        .json();
  });
}

/// The project's scripts may print anything, so the answer comes in a file.
Task<Captured> ask_node(RunServices& services, const std::string& folder,
                        const std::string& request) {
  // Not in the state folder: the project's tools would find the scripts, and the answer can hold
  // the values of variables.
  const auto made =
      make_unique_folder(join_path(temporary_folder(services.environment()), "assay-"));
  if (!made) {
    co_return Captured{fail(made.error())};
  }
  const std::string& scratch = *made;
  const Lease removal(nullptr, [&scratch](void*) { remove_all(scratch); });
  const auto runtime = unpack_runtime("javascript", scratch).and_then([&](const std::string& path) {
    return write_file(scratch + "/request.json", request).map([&] { return path; });
  });
  if (!runtime) {
    co_return Captured{fail(runtime.error())};
  }
  const Command command{{"node", *runtime + "/configure/main.cjs", scratch + "/request.json",
                         scratch + "/answer.json"},
                        folder,
                        services.environment()};
  Captured answer = co_await services.capture(command, k_evaluation_limit);
  answer.output = read_file(scratch + "/answer.json").value_or("");
  co_return answer;
}

Configuration read_configuration(const Json& json, const std::string& root) {
  Configuration configuration{.name = json["name"].text(),
                              .is_chosen = json["isChosen"].is_true(),
                              .problem = json["problem"].text(),
                              .host = json["host"],
                              .uses_host = json["usesHost"].is_true(),
                              .command = json["command"],
                              .suite = json["suite"]};
  for (const std::string& file : json["files"].texts()) {
    configuration.files.push_back(shorten_path(file, root));
  }
  return configuration;
}

}  // namespace

Result<std::string> host_settings(const Settings& settings, const std::string& root) {
  JsonObject host;
  auto installs = settings.get<Strings>("install_extensions");
  for (std::string& each : installs) {
    each = each.ends_with(".vsix") ? resolved(each, root, false) : each;
  }
  host.texts("installs", installs);
  for (const std::string_view name : {"vsix", "cache", "executable", "browser"}) {
    if (const auto path = settings.get<std::string>(name); !path.empty()) {
      host.text(name, resolved(path, root, name == "executable" || name == "browser"));
    }
  }
  if (const auto kind = settings.get<std::string>("host"); !kind.empty()) {
    host.text("backEnd", kind);
  }
  if (settings.get<bool>("reuse_host")) {
    host.flag("isReused", true);
  }
  if (settings.get<bool>("skip_extension_dependencies")) {
    host.flag("installsDependencies", false);
  }
  if (const auto text = settings.get<std::string>("startup_timeout"); !text.empty()) {
    const auto limit = parse_duration(text);
    if (!limit) {
      return fail("js.startup_timeout: {}", limit.error().message);
    }
    host.milliseconds("startupMs", *limit);
  }
  return host.json();
}

Task<Result<Configurations>> evaluate_configurations(RunServices& services, ProjectContext& context,
                                                     Hash inputs) {
  const auto request = request_for(services, context);
  if (!request) {
    co_return fail(request.error());
  }
  const Lease observed = co_await context.observe();
  const std::string folder = services.files().absolute(context.project().name.folder);
  const std::function<Task<Captured>()> ask = [&] { return ask_node(services, folder, *request); };
  const Hash question = Hasher().add(inputs).add(*request).value();
  const Captured answer = co_await services.cached_query(context.root().id, question, ask);
  const Json json = Json::parse(answer.output).value_or(Json());
  if (json["problem"].exists()) {
    co_return fail("{}", json["problem"].text());
  }
  if (!json.exists()) {
    co_return fail("{}\n{}", answer.failure("reading the test configuration, Node"),
                   trim(answer.errors));
  }
  for (const std::string& warning : json["warnings"].texts()) {
    context.warn(warning);
  }
  Configurations configurations{.commands = json["commands"].texts()};
  for (const Json& each : json["configurations"].items()) {
    configurations.all.push_back(read_configuration(each, services.root()));
  }
  co_return configurations;
}

}  // namespace assay::javascript
