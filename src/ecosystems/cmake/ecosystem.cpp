#include "ecosystems/cmake/ecosystem.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/build/build_folder.hpp"
#include "ecosystems/cmake/ctest/project_run.hpp"
#include "ecosystems/cmake/frameworks/benchmark/scanner.hpp"
#include "ecosystems/cmake/frameworks/gtest/scanner.hpp"
#include "ecosystems/cmake/project/finder.hpp"
#include "ecosystems/cmake/project/script.hpp"
#include "ecosystems/cmake/reported_names.hpp"
#include "ecosystems/cmake/source_rules.hpp"
#include "interfaces/side_by_side.hpp"

namespace assay::cmake {
namespace {

class CMakeAdapter final : public Adapter {
 public:
  [[nodiscard]] std::string_view name() const override { return k_adapter_name; }

  [[nodiscard]] std::string_view looks_for() const override {
    return "CMake project (CMakeLists.txt) that enables testing or has benchmarks";
  }

  [[nodiscard]] std::string_view project_noun() const override { return "Project"; }

  [[nodiscard]] std::vector<SettingSpec> settings() const override {
    return {{"build_dir", SettingSpec::Type::text}, {"configure_flags", SettingSpec::Type::list},
            {"config", SettingSpec::Type::text},    {"isolate", SettingSpec::Type::flag},
            {"debugger", SettingSpec::Type::text},  {"gcov", SettingSpec::Type::text}};
  }

  [[nodiscard]] bool is_manifest(std::string_view name) const override {
    return name == k_list_file;
  }

  [[nodiscard]] std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                            const Settings& /*settings*/) const override {
    return find_projects(files, selection);
  }

  [[nodiscard]] FileScan scan(const std::string& file, std::string_view text,
                              syntax::Memory* /*memory*/) const override {
    if (name_of(file) == k_list_file) {
      return scan_list_file(file, text);
    }
    FileScan scan = scan_gtest_file(file, text);
    std::ranges::move(scan_benchmarks(text), std::back_inserter(scan.declarations));
    return scan;
  }

  [[nodiscard]] int scan_version() const override { return 3; }
  [[nodiscard]] bool scan_is_complete() const override { return false; }

  [[nodiscard]] Result<std::vector<Tool>> tools(const Environment& environment) const override {
    std::vector<Tool> found;
    for (const char* name : {"cmake", "ctest"}) {
      const auto path = find_program(name, environment);
      if (!path) {
        return fail(
            "CMake projects need {}, which is not on PATH: install CMake 3.14 or later (on "
            "Debian, apt install cmake)",
            name);
      }
      found.push_back({name, {*path, "--version"}});
    }
    return found;
  }

  [[nodiscard]] std::string describe(const Project& project, FileIndex& files,
                                     const Settings& settings) const override {
    const auto folder = users_build_folder(files.absolute(project.name.folder), settings);
    return fmt::format("project {}, built in {}", project.label,
                       folder ? shorten_path(*folder, files.root()) : "assay's cache folder");
  }

  [[nodiscard]] const SourceRules& source_rules() const override { return m_source_rules; }
  [[nodiscard]] const ReportNameRules* naming() const override { return &reported_naming(); }

  Task<> run(RunServices& services, std::vector<ProjectContext*> contexts) const override {
    return run_side_by_side(services, std::move(contexts), run_project);
  }

 private:
  CMakeSourceRules m_source_rules;
};

}  // namespace

std::unique_ptr<Adapter> make_adapter() {
  return std::make_unique<CMakeAdapter>();
}

}  // namespace assay::cmake
