#include "ecosystems/go/doctor.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/go/project/module_setup.hpp"

namespace assay::go {

std::vector<DoctorLine> examine_suites(const Project& project, const std::string& root,
                                       const Settings& settings, const Environment& environment) {
  using Level = DoctorLine::Level;
  const ModuleSetup setup({"go"}, join_path(root, project.manifest), environment, settings, {});
  const RouteRules& rules = setup.route_rules();
  const PackageSuites suites(root, project, {}, rules);
  if (const Result<> known = rules.check(); !known && !suites.all().empty()) {
    return {{.level = Level::problem, .text = known.error().message}};
  }
  const Result<GotestCli> cli = choose_gotest(rules.use, "go", gotest_setting(settings, root));
  std::vector<DoctorLine> findings;
  for (const auto& [suite, route, why, location, methods] : suites.all()) {
    const std::string name =
        fmt::format("{}:{}: {}", suite->file->file, suite->type->line, suite->name());
    const auto delegated = [&](std::string_view what, std::string_view reason) {
      findings.push_back(
          {.level = cli ? Level::fine : Level::problem,
           .text = fmt::format(
               "{} {} through gotest, as {}; {}", name, what, reason,
               cli ? fmt::format("that is `{}`, {}", join(cli->command, " "), cli->origin)
                   : cli.error().message)});
    };

    if (route == Route::refused) {
      findings.push_back({.level = Level::problem,
                          .text = fmt::format("{}:{}: {}", location.file, location.line, why)});
    } else if (route == Route::delegated) {
      delegated("runs", why);
    } else {
      findings.push_back({.text = fmt::format("{} runs in assay's harness, as {}", name, why)});
      if (!methods.empty()) {
        delegated("runs " + join(methods, ", "), "only its own harness can call those");
      }
    }
  }
  return findings;
}

}  // namespace assay::go
