#include "ecosystems/javascript/doctor.hpp"

#include "ecosystems/javascript/project/compile_steps.hpp"
#include "ecosystems/javascript/project/configurations.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "node/package.hpp"
#include "vscode/choice.hpp"

namespace assay::javascript {
namespace {

using Level = DoctorLine::Level;

/// What npm's lock file says of a package, or with no name, of the project.
Json locked_package(const std::string& folder, std::string_view name) {
  const auto lock = read_text(folder + "/package-lock.json").and_then(Json::parse);
  return lock.value_or(
      Json())["packages"][name.empty() ? "" : fmt::format("node_modules/{}", name)];
}

/// The locked version, else the installed one, else the lowest that the manifest allows.
std::optional<node::Version> version_of_types(const std::string& folder, const Json& manifest) {
  constexpr std::string_view k_types = "@types/vscode";
  if (!node::depends_on(manifest, k_types)) {
    return std::nullopt;
  }
  if (const auto locked = node::Version::parse(locked_package(folder, k_types)["version"].text())) {
    return locked;
  }
  if (const auto installed = node::installed_package(folder, k_types)) {
    return node::Version::parse(node::read_manifest(*installed).value_or(Json())["version"].text());
  }
  const auto range = node::VersionRange::parse(manifest["devDependencies"][k_types].text());
  return range ? std::optional(range->floor()) : std::nullopt;
}

Result<DoctorLine> examine_host(const vscode::Extension& extension, const Settings& settings,
                                const std::string& root, const Environment& environment) {
  auto options =
      host_settings(settings, root).and_then(Json::parse).and_then([&](const Json& host) {
        return vscode::read_host_options(host, environment);
      });
  if (!options) {
    return fail(options.error());
  }
  options->folder = extension.folder;
  const auto versions = settings.get<Strings>("versions");
  options->version = versions.empty() ? "" : versions.front();
  if (const auto version = vscode::wanted_release(*options, extension).version()) {
    if (const Result<> fits = vscode::check_version(*version, extension); !fits) {
      return fail(fits.error());
    }
  }
  const auto choice = vscode::choose_installed(*options, extension, environment);
  if (!vscode::is_settled(choice, *options, extension, environment)) {
    return DoctorLine{.level = Level::note,
                      .text = fmt::format("a run will download VS Code {}, unless it has that",
                                          vscode::wanted_release(*options, extension).title())};
  }
  return choice.and_then([&](const vscode::Choice& chosen) {
    const vscode::Installation& found = chosen.installation;
    const std::string text = fmt::format(
        "VS Code {} ({}) at {}{}", found.version ? found.version->text() : "of an unknown version",
        found.name, found.command.back(),
        chosen.asked.empty() ? "" : ", in place of " + chosen.asked);
    return (found.is_server ? vscode::find_browser(*options, environment) : "")
        .map([&](const std::string& browser) {
          return DoctorLine{.text = browser.empty() ? text : text + ", with " + browser};
        });
  });
}

}  // namespace

std::string describe_project(const Project& project, FileIndex& files, const Settings& settings) {
  const std::string folder = files.absolute(project.name.folder);
  const Json manifest = node::read_manifest(folder).value_or(Json());
  if (is_run_by_script(folder, manifest)) {
    return fmt::format("package {}, run by `{} test`", project.label,
                       manager_named_for(folder).first);
  }
  Strings steps;
  for (const Strings& step : compile_steps(folder, manifest, settings)) {
    steps.push_back(fmt::format("`{}`", replace_all(join(step, " "), " --silent", "")));
  }
  return fmt::format(
      "{} {}, {}", is_extension(manifest) ? "extension" : "package", project.label,
      steps.empty() ? "with no compile step" : "compiled by " + join(steps, ", then "));
}

std::vector<DoctorLine> examine_project(const Project& project, FileIndex& files,
                                        const Settings& settings, const Environment& environment) {
  std::vector<DoctorLine> findings;
  const auto is_fine = [&](const auto& result) {
    if (!result) {
      findings.push_back({.level = Level::problem, .text = result.error().message});
    }
    return result.has_value();
  };
  const std::string folder = files.absolute(project.name.folder);
  const auto manifest = node::read_manifest(folder);
  if (!is_fine(manifest)) {
    return findings;
  }
  is_fine(check_installed(folder, *manifest));
  if (is_run_by_script(folder, *manifest)) {
    is_fine(package_manager_of(folder, environment));
  }
  const auto extension = vscode::read_extension(folder);
  if (!is_extension(*manifest) || !is_fine(extension)) {
    return findings;
  }
  const node::Version floor = extension->engine.floor();
  const auto types = version_of_types(folder, *manifest);
  if (types && floor.major > 0 && node::Version{types->major, types->minor} > floor) {
    findings.push_back(
        {.level = Level::problem,
         .text = fmt::format("@types/vscode is {0}, above {1}, the floor of engines.vscode, so "
                             "code can compile that fails there. "
                             "Pin it to ~{2}.{3}.0, or raise the floor",
                             types->text(), floor.text(), floor.major, floor.minor)});
  }
  if (const std::string locked = locked_package(folder, "")["engines"]["vscode"].text();
      !locked.empty() && locked != extension->engine_text) {
    findings.push_back(
        {.level = Level::problem,
         .text = fmt::format("engines.vscode is {}, but {} in package-lock.json. Run `npm install`",
                             extension->engine_text, locked)});
  }
  if (const auto host = examine_host(*extension, settings, files.root(), environment);
      is_fine(host)) {
    findings.push_back(*host);
  }
  return findings;
}

}  // namespace assay::javascript
