#include "ecosystems/dotnet/ecosystem.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/dotnet/build/builder.hpp"
#include "ecosystems/dotnet/native_tests.hpp"
#include "ecosystems/dotnet/project/finder.hpp"
#include "ecosystems/dotnet/project/global_json.hpp"
#include "ecosystems/dotnet/project/layout.hpp"
#include "ecosystems/dotnet/project/sdk.hpp"
#include "ecosystems/dotnet/project/solution.hpp"
#include "ecosystems/dotnet/reported_names.hpp"
#include "ecosystems/dotnet/run/assembly_driver.hpp"
#include "ecosystems/dotnet/scan/csharp_scanner.hpp"
#include "ecosystems/dotnet/scan/fsharp_scanner.hpp"
#include "ecosystems/dotnet/source_rules.hpp"
#include "interfaces/capabilities/source_editor.hpp"

namespace assay::dotnet {
namespace {

class MsBuild final : public BuildSystem {
 public:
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
                                                const Environment& environment) const override {
    Result<> sound = check_presence(project, files);
    if (const Result<Installation> found = find_installation(environment); sound && found) {
      sound = check_pinned_sdk(files.absolute(project.manifest), *found, files.root());
    }
    if (!sound) {
      return {{.level = DoctorLine::Level::problem, .text = sound.error().message}};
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

  /// The builder sorts them by SDK and solution.
  [[nodiscard]] std::string group_of(const ProjectContext& /*context*/) const override {
    return "";
  }

  [[nodiscard]] Task<Result<std::unique_ptr<Builder>>> builder(
      std::vector<ProjectContext*> group) const override {
    co_return make_builder(group.front()->services());
  }
};

/// xUnit, NUnit, MSTest, TUnit and Expecto. They differ in the protocol that reaches them.
class TestAssemblies final : public Framework {
 public:
  void scan(FileScan& found, std::string_view text, syntax::Memory* /*memory*/) const override {
    std::string file = found.file;
    if (const std::string name = lowercase(file); name.ends_with(".cs")) {
      found = scan_csharp(text);
    } else if (name.ends_with(".fs")) {
      found = scan_fsharp(text);
    }
    found.file = std::move(file);
    found.floating = true;
    found.by_name = true;
  }

  [[nodiscard]] std::shared_ptr<Driver> open(const Program& program,
                                             ProjectContext& context) const override {
    return make_assembly_driver(dynamic_cast<const Target&>(program), context);
  }
};

class DotNetEditor final : public SourceEditor {
 public:
  /// Only Expecto has markers: `ftest` and `ptest`.
  [[nodiscard]] Result<Edits> mark(const MarkOrder& order) const override {
    const char* prefix = order.marker == Marker::focus ? "f" : "p";
    return Edits{{order.node.location.file,
                  {{order.offset, order.text.substr(order.offset).find("test"),
                    order.marker == Marker::none ? "" : prefix}}}};
  }
};

}  // namespace

Ecosystem make_ecosystem() {
  using enum SettingSpec::Type;
  return {.name = k_ecosystem_name,
          .looks_for = ".NET project that refers to a test framework",
          .project_noun = "Project",
          .settings = {{"configuration", text},
                       {"frameworks", list},
                       {"build_flags", list},
                       {"debug_build_flags", list},
                       {"run_settings", text},
                       {"debugger", text}},
          .build_system = std::make_shared<MsBuild>(),
          .frameworks = {std::make_shared<TestAssemblies>()},
          .source_rules = std::make_shared<DotNetSourceRules>(),
          .scan_version = 3,
          .programs_share_sources = true,
          .editor = std::make_shared<DotNetEditor>(),
          .report_names = &reported_naming(),
          .native_tests = plan_native_tests};
}

}  // namespace assay::dotnet
