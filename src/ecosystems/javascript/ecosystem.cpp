#include "ecosystems/javascript/ecosystem.hpp"

#include "ecosystems/javascript/coverage/source_rules.hpp"
#include "ecosystems/javascript/doctor.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/project/other_runners.hpp"
#include "ecosystems/javascript/reported_names.hpp"
#include "ecosystems/javascript/run/project_run.hpp"
#include "ecosystems/javascript/scan/scanner.hpp"
#include "interfaces/side_by_side.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

class JavaScriptAdapter final : public Adapter, SourceEditor {
 public:
  [[nodiscard]] std::string_view name() const override { return k_adapter_name; }
  [[nodiscard]] std::string_view looks_for() const override {
    return "package.json with Mocha, Vitest or VS Code extension tests";
  }

  [[nodiscard]] std::vector<SettingSpec> settings() const override {
    using enum SettingSpec::Type;
    return {{"compile", list},
            {"labels", list, "--label", "LABEL", "Run only this configuration; can be repeated"},
            {"versions", list, "--code-version", "stable|insiders|VERSION",
             "Of VS Code, such as 1.96.0; can be repeated"},
            {"window", text, "--window", "folder|empty|both",
             "Open a folder, an empty window, or both in turn"},
            {"vsix", text, "--vsix", "FILE", "Test this package instead of the sources"},
            {"install_extensions", list, "--install-extensions", "ID|FILE",
             "Install an extension or a .vsix first; can be repeated"},
            {"skip_extension_dependencies", flag, "--skip-extension-dependencies", "",
             "Do not install the manifest's extensionDependencies"},
            {"host", text, "--host", "server|desktop", "The kind of VS Code"},
            {"executable", text},
            {"browser", text},
            {"cache", text},
            {"startup_timeout", text}};
  }

  [[nodiscard]] bool is_manifest(std::string_view name) const override {
    return name == node::k_manifest;
  }

  [[nodiscard]] std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                            const Settings& /*settings*/) const override {
    return find_projects(files, selection);
  }

  [[nodiscard]] FileScan scan(const std::string& file, std::string_view text,
                              syntax::Memory* memory) const override {
    return scan_file(file, text, memory);
  }
  [[nodiscard]] int scan_version() const override { return 1; }
  [[nodiscard]] bool scan_is_complete() const override { return false; }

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

  [[nodiscard]] const SourceRules& source_rules() const override { return m_source_rules; }
  [[nodiscard]] const ReportNameRules* naming() const override { return &reported_naming(); }
  [[nodiscard]] const SourceEditor* editor() const override { return this; }
  [[nodiscard]] Result<Edits> mark(const MarkOrder& order) const override {
    return Edits{{order.node.location.file, marker_edits(order.text, order.offset, order.marker)}};
  }

  Task<> run(RunServices& services, std::vector<ProjectContext*> contexts) const override {
    return run_side_by_side(services, std::move(contexts), run_project);
  }

 private:
  JavaScriptSourceRules m_source_rules;
};

}  // namespace

std::unique_ptr<Adapter> make_adapter() {
  return std::make_unique<JavaScriptAdapter>();
}

}  // namespace assay::javascript
