#include "ecosystems/javascript/ecosystem.hpp"

#include "ecosystems/javascript/build/builder.hpp"
#include "ecosystems/javascript/coverage/source_rules.hpp"
#include "ecosystems/javascript/doctor.hpp"
#include "ecosystems/javascript/native_tests.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/project/other_runners.hpp"
#include "ecosystems/javascript/reported_names.hpp"
#include "ecosystems/javascript/run/command_driver.hpp"
#include "ecosystems/javascript/run/host_driver.hpp"
#include "ecosystems/javascript/scan/scanner.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

class NpmPackages final : public BuildSystem {
 public:
  [[nodiscard]] bool is_manifest(std::string_view name) const override {
    return name == node::k_manifest;
  }

  [[nodiscard]] std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                            const Settings& /*settings*/) const override {
    return find_projects(files, selection);
  }

  [[nodiscard]] Result<std::vector<Tool>> tools(const Environment& environment) const override {
    const auto node = find_program("node", environment);
    if (!node) {
      return fail(
          "JavaScript projects need Node, which is not on PATH: install Node 18 or later (on "
          "Debian, apt install nodejs npm)");
    }
    return std::vector<Tool>{{"node", {*node, "--version"}}};
  }

  [[nodiscard]] std::string describe(const Project& project, FileIndex& files,
                                     const Settings& settings) const override {
    return describe_project(project, files, settings);
  }

  [[nodiscard]] std::vector<DoctorLine> examine(const Project& project, FileIndex& files,
                                                const Settings& settings,
                                                const Environment& environment) const override {
    return examine_project(project, files, settings, environment);
  }

  [[nodiscard]] std::vector<LeftOut> left_out(
      FileIndex& files, const Strings& paths,
      const std::vector<const Project*>& projects) const override {
    return tests_of_other_runners(files, paths, projects);
  }

  [[nodiscard]] Task<Result<std::unique_ptr<Builder>>> builder(
      std::vector<ProjectContext*> group) const override {
    return make_builder(*group.front());
  }
};

/// Every framework, each through its part of runtime/javascript.
class Bridge final : public Framework {
 public:
  void scan(FileScan& found, std::string_view text, syntax::Memory* memory) const override {
    found = scan_file(found.file, text, memory);
  }

  [[nodiscard]] std::shared_ptr<Driver> open(const Program& program,
                                             ProjectContext& context) const override {
    if (const auto* tests = dynamic_cast<const CommandTests*>(&program)) {
      return make_command_driver(*tests, context);
    }
    return make_host_driver(dynamic_cast<const ConfiguredTests&>(program), context);
  }
};

class JavaScriptEditor final : public SourceEditor {
 public:
  [[nodiscard]] Result<Edits> mark(const MarkOrder& order) const override {
    return Edits{{order.node.location.file, marker_edits(order.text, order.offset, order.marker)}};
  }
};

}  // namespace

Ecosystem make_ecosystem() {
  using enum SettingSpec::Type;
  return {.name = k_ecosystem_name,
          .looks_for = "package.json with a test script or a test framework",
          .settings = {{"compile", list},
                       {"labels", list, "--label", "LABEL",
                        "Run only this configuration; can be repeated"},
                       {"versions", list, "--code-version", "stable|insiders|floor|VERSION",
                        "Of VS Code, such as 1.96.0; can be repeated"},
                       {"window", text, "--window", "folder|empty|both",
                        "Open a folder, an empty window, or both in turn"},
                       {"vsix", text, "--vsix", "FILE", "Test this package instead of the sources"},
                       {"install_extensions", list, "--install-extensions", "ID|FILE",
                        "Install an extension or a .vsix first; can be repeated"},
                       {"skip_extension_dependencies", flag, "--skip-extension-dependencies", "",
                        "Do not install the manifest's extensionDependencies"},
                       {"host", text, "--host", "server|desktop", "The kind of VS Code"},
                       {"reuse_host", flag},
                       {"executable", text},
                       {"browser", text},
                       {"cache", text},
                       {"startup_timeout", text}},
          .build_system = std::make_shared<NpmPackages>(),
          .frameworks = {std::make_shared<Bridge>()},
          .source_rules = std::make_shared<JavaScriptSourceRules>(),
          .scan_version = 2,
          .editor = std::make_shared<JavaScriptEditor>(),
          .report_names = &reported_naming(),
          .native_tests = plan_native_tests};
}

}  // namespace assay::javascript
