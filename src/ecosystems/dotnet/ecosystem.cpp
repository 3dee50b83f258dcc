#include "ecosystems/dotnet/ecosystem.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/dotnet/project/finder.hpp"
#include "ecosystems/dotnet/project/layout.hpp"
#include "ecosystems/dotnet/project/sdk.hpp"
#include "ecosystems/dotnet/project/solution.hpp"
#include "ecosystems/dotnet/reported_names.hpp"
#include "ecosystems/dotnet/run/project_run.hpp"
#include "ecosystems/dotnet/scan/csharp_scanner.hpp"
#include "ecosystems/dotnet/scan/fsharp_scanner.hpp"
#include "ecosystems/dotnet/source_rules.hpp"
#include "interfaces/capabilities/source_editor.hpp"

namespace assay::dotnet {
namespace {

class DotNetAdapter final : public Adapter, SourceEditor {
 public:
  [[nodiscard]] std::string_view name() const override { return k_adapter_name; }
  [[nodiscard]] std::string_view looks_for() const override {
    return ".NET project that refers to a test framework";
  }
  [[nodiscard]] std::string_view project_noun() const override { return "Project"; }
  [[nodiscard]] std::vector<SettingSpec> settings() const override {
    return {
        {"configuration", SettingSpec::Type::text}, {"frameworks", SettingSpec::Type::list},
        {"build_flags", SettingSpec::Type::list},   {"debug_build_flags", SettingSpec::Type::list},
        {"run_settings", SettingSpec::Type::text},  {"debugger", SettingSpec::Type::text}};
  }

  [[nodiscard]] bool is_manifest(std::string_view name) const override {
    return is_project_file(name) || is_solution_file(name);
  }

  [[nodiscard]] std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                            const Settings& /*settings*/) const override {
    return find_projects(files, selection);
  }

  [[nodiscard]] Strings projects_in(FileIndex& files, const std::string& file) const override {
    Strings projects = is_solution_file(file)
                           ? read_solution(files.absolute(file)).value_or(Strings())
                           : Strings();
    for (std::string& project : projects) {
      project = shorten_path(project, files.root());
    }
    std::erase_if(projects, is_absolute);
    return projects;
  }

  [[nodiscard]] FileScan scan(const std::string& file, std::string_view text,
                              syntax::Memory* /*memory*/) const override {
    FileScan scan;
    if (const std::string name = lowercase(file); name.ends_with(".cs")) {
      scan = scan_csharp(text);
    } else if (name.ends_with(".fs")) {
      scan = scan_fsharp(text);
    }
    scan.file = file;
    scan.floating = true;
    scan.by_name = true;
    return scan;
  }
  [[nodiscard]] int scan_version() const override { return 2; }
  [[nodiscard]] bool scan_is_complete() const override { return false; }

  [[nodiscard]] Result<std::vector<Tool>> tools(const Environment& environment) const override {
    return find_installation(environment).map([](const Installation& found) {
      return std::vector<Tool>{{"dotnet", {found.program, "--version"}}};
    });
  }

  [[nodiscard]] std::string describe(const Project& project, FileIndex& files,
                                     const Settings& /*settings*/) const override {
    const std::string solution = Layout(files).solution_of(files.absolute(project.name.folder));
    return fmt::format("project {}, in {}", project.label,
                       solution.empty() ? "no solution" : shorten_path(solution, files.root()));
  }

  [[nodiscard]] std::vector<DoctorLine> examine(const Project& project, FileIndex& files,
                                                const Settings& /*settings*/,
                                                const Environment& /*environment*/) const override {
    if (const Result<> present = check_presence(project, files); !present) {
      return {{.level = DoctorLine::Level::problem, .text = present.error().message}};
    }
    return {};
  }

  [[nodiscard]] std::vector<LeftOut> left_out(
      FileIndex& files, const Strings& paths,
      const std::vector<const Project*>& projects) const override {
    return projects_left_out(files, paths, projects);
  }

  [[nodiscard]] Strings usual_folders(const Environment& environment) const override {
    return {value_of(environment, "DOTNET_ROOT"), value_of(environment, "HOME") + "/.dotnet",
            "/usr/local/share/dotnet"};
  }

  [[nodiscard]] const SourceRules& source_rules() const override { return m_source_rules; }
  [[nodiscard]] const ReportNameRules* naming() const override { return &reported_naming(); }
  [[nodiscard]] const SourceEditor* editor() const override { return this; }
  /// Only Expecto has markers: `ftest` and `ptest`.
  [[nodiscard]] Result<Edits> mark(const MarkOrder& order) const override {
    const char* prefix = order.marker == Marker::focus ? "f" : "p";
    return Edits{{order.node.location.file,
                  {{order.offset, order.text.substr(order.offset).find("test"),
                    order.marker == Marker::none ? "" : prefix}}}};
  }

  Task<> run(RunServices& services, std::vector<ProjectContext*> contexts) const override {
    return run_projects(services, std::move(contexts));
  }

 private:
  DotNetSourceRules m_source_rules;
};

}  // namespace

std::unique_ptr<Adapter> make_adapter() {
  return std::make_unique<DotNetAdapter>();
}

}  // namespace assay::dotnet
