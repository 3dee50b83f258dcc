#include "adapters/cmake/adapter.hpp"

#include "adapters/cmake/analyst.hpp"
#include "adapters/cmake/benchmark_scanner.hpp"
#include "adapters/cmake/build_folder.hpp"
#include "adapters/cmake/finder.hpp"
#include "adapters/cmake/gtest_scanner.hpp"
#include "adapters/cmake/project_run.hpp"
#include "adapters/cmake/reported_names.hpp"
#include "adapters/cmake/script.hpp"
#include "adapters/side_by_side.hpp"
#include "base/paths.hpp"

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

  [[nodiscard]] const Analyst& analyst() const override { return m_analyst; }
  [[nodiscard]] const Naming* naming() const override { return &reported_naming(); }

  Task<> run(Host& host, std::vector<Job*> jobs) const override {
    return run_side_by_side(host, std::move(jobs), run_project);
  }

 private:
  CMakeAnalyst m_analyst;
};

}  // namespace

std::unique_ptr<Adapter> make_adapter() {
  return std::make_unique<CMakeAdapter>();
}

}  // namespace assay::cmake
