#include "ecosystems/cmake/ecosystem.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/build/builder.hpp"
#include "ecosystems/cmake/build/configuration.hpp"
#include "ecosystems/cmake/ctest/framework.hpp"
#include "ecosystems/cmake/frameworks/benchmark/framework.hpp"
#include "ecosystems/cmake/frameworks/catch2/framework.hpp"
#include "ecosystems/cmake/frameworks/doctest/framework.hpp"
#include "ecosystems/cmake/frameworks/gtest/framework.hpp"
#include "ecosystems/cmake/native_tests.hpp"
#include "ecosystems/cmake/project/finder.hpp"
#include "ecosystems/cmake/project/script.hpp"
#include "ecosystems/cmake/reported_names.hpp"
#include "ecosystems/cmake/source_rules.hpp"

namespace assay::cmake {
namespace {

class CMakeProjects final : public BuildSystem {
 public:
  explicit CMakeProjects(NativeFrameworks frameworks) : m_frameworks(std::move(frameworks)) {}

  [[nodiscard]] bool is_manifest(std::string_view name) const override {
    return name == k_list_file;
  }

  [[nodiscard]] std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                            const Settings& /*settings*/) const override {
    return find_projects(files, selection);
  }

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
    const Result<UsersBuild> build =
        users_build(normal_path(files.absolute(project.name.folder)), settings, own_environment());
    if (!build) {
      return fmt::format("project {}: {}", project.label, build.error().message);
    }
    const auto& preset = build->choice.preset;
    return fmt::format(
        "project {}, built in {}{}", project.label,
        build->folder.empty() ? "assay's cache folder" : shorten_path(build->folder, files.root()),
        preset ? " with the preset " + (preset->test ? preset->test->name : preset->name) : "");
  }

  [[nodiscard]] Task<Result<std::unique_ptr<Builder>>> builder(
      std::vector<ProjectContext*> group) const override {
    return make_builder(*group.front(), m_frameworks);
  }

 private:
  NativeFrameworks m_frameworks;
};

}  // namespace

Ecosystem make_ecosystem() {
  const NativeFrameworks native{
      make_gtest_framework(),
      make_doctest_framework(),
      make_catch2_framework(),
  };
  using enum SettingSpec::Type;
  Ecosystem ecosystem{
      .name = k_ecosystem_name,
      .looks_for = "CMake project (CMakeLists.txt) that enables testing or has benchmarks",
      .project_noun = "Project",
      .settings = {{"build_dir", text},
                   {"configure_flags", list},
                   {"config", text},
                   {"preset", text, "--preset", "NAME", "A test or configure preset, or 'none'"},
                   {"isolate", flag},
                   {"share_process", flag},
                   {"debugger", text},
                   {"gcov", text}},
      .build_system = std::make_shared<CMakeProjects>(native),
      .frameworks = {native.begin(), native.end()},
      .source_rules = std::make_shared<CMakeSourceRules>(),
      .scan_version = 4,
      .report_names = &reported_naming(),
      .native_tests = plan_native_tests};
  ecosystem.frameworks.push_back(make_benchmark_framework());
  // It takes every test that no other has.
  ecosystem.frameworks.push_back(make_ctest_framework());
  return ecosystem;
}

}  // namespace assay::cmake
