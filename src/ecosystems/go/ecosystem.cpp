#include "ecosystems/go/ecosystem.hpp"

#include <algorithm>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/build/module_builder.hpp"
#include "ecosystems/go/coverage/source_rules.hpp"
#include "ecosystems/go/doctor.hpp"
#include "ecosystems/go/fuzz/corpus.hpp"
#include "ecosystems/go/gotest/gotest_settings.hpp"
#include "ecosystems/go/native_tests.hpp"
#include "ecosystems/go/project/finder.hpp"
#include "ecosystems/go/project/manifest.hpp"
#include "ecosystems/go/project/toolchain.hpp"
#include "ecosystems/go/reported_names.hpp"
#include "ecosystems/go/run/package_driver.hpp"
#include "ecosystems/go/scan/scanner.hpp"
#include "ecosystems/go/suites/focus_edits.hpp"
#include "ecosystems/go/suites/linking.hpp"
#include "ecosystems/go/suites/scaffold.hpp"

namespace assay::go {
namespace {

class GoModules final : public BuildSystem {
 public:
  [[nodiscard]] bool is_manifest(std::string_view name) const override {
    return is_one_of(name, {"go.mod", "go.work"});
  }

  [[nodiscard]] std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                            const Settings& /*settings*/) const override {
    return find_projects(files, selection);
  }

  [[nodiscard]] std::vector<LeftOut> left_out(
      FileIndex& files, const Strings& paths,
      const std::vector<const Project*>& projects) const override {
    std::set<std::string_view> packages;
    for (const Project* project : projects) {
      packages.insert(project->name.folder);
    }
    Strings tests;
    std::ranges::copy_if(paths, std::back_inserter(tests), [&](const std::string& path) {
      return path.ends_with("_test.go") && !packages.contains(parent_of(path)) &&
             !find_upwards(files.absolute(parent_of(path)), "go.mod");
    });
    std::vector<LeftOut> found;
    add_left_out({".", "Go without a module"}, tests, found);
    return found;
  }

  [[nodiscard]] Result<std::vector<Tool>> tools(const Environment& environment) const override {
    return find_toolchain(environment).map([](const Toolchain& toolchain) {
      return std::vector<Tool>{{"go", {toolchain.go, "version"}}};
    });
  }

  [[nodiscard]] Strings usual_folders(const Environment& environment) const override {
    const std::string home = value_of(environment, "HOME");
    Strings folders{"/usr/local/go/bin", home + "/go/bin", "/usr/lib/go/bin", "/snap/bin"};
    const Strings releases = expand_pattern(home + "/sdk", "go*/bin");
    folders.insert(folders.end(), releases.rbegin(), releases.rend());
    return folders;
  }

  [[nodiscard]] std::string describe(const Project& project, FileIndex& files,
                                     const Settings& /*settings*/) const override {
    const std::string module = read_manifest(files.absolute(project.manifest)).module;
    return module.empty() ? "has no module line" : "module " + module;
  }

  [[nodiscard]] std::vector<DoctorLine> examine(const Project& project, FileIndex& files,
                                                const Settings& settings,
                                                const Environment& environment) const override {
    return examine_suites(project, files.root(), settings, environment);
  }

  /// Coverage changes how all of a command's packages are built.
  [[nodiscard]] std::string group_of(const ProjectContext& context) const override {
    return fmt::format("{} {}", context.records_coverage(), context.project().manifest);
  }

  [[nodiscard]] Task<Result<std::unique_ptr<Builder>>> builder(
      std::vector<ProjectContext*> group) const override {
    return make_module_builder(*group.front());
  }
};

class GoTesting final : public Framework {
 public:
  void scan(FileScan& found, std::string_view text, syntax::Memory* memory) const override {
    found = scan_test_file(found.file, text, memory);
  }

  [[nodiscard]] std::shared_ptr<Driver> open(const Program& program,
                                             ProjectContext& context) const override {
    return make_package_driver(dynamic_cast<const TestBinary&>(program), context);
  }
};

class GoEditor final : public SourceEditor {
 public:
  [[nodiscard]] Result<Edits> mark(const MarkOrder& order) const override {
    return rename_for_marker(order);
  }
  [[nodiscard]] std::vector<ScaffoldTarget> scaffold_targets(const std::string& file,
                                                             std::string_view text,
                                                             int line) const override {
    return scaffold_targets_in(file, text, line);
  }
  [[nodiscard]] Result<std::optional<NewFile>> scaffold(FileIndex& files,
                                                        const std::string& target) const override {
    return scaffold_suite(files, target);
  }
};

class GoBenchmarks final : public BenchmarkRules {
 public:
  [[nodiscard]] Platform platform(const Environment& environment) const override {
    Platform platform = Platform::here();
    if (std::string chosen = value_of(environment, "GOARCH"); !chosen.empty()) {
      platform.architecture = std::move(chosen);
    }
    return platform;
  }
  [[nodiscard]] Result<BenchDefaults> defaults(const Project& project,
                                               const std::string& root) const override {
    return read_gotest_settings(normal_path(join_path(root, project.name.folder)),
                                std::string(parent_of(join_path(root, project.manifest))))
        .map([](const GotestSettings& settings) { return settings.bench; });
  }
};

}  // namespace

Ecosystem make_ecosystem() {
  using enum SettingSpec::Type;
  return {.name = k_ecosystem_name,
          .looks_for = "Go module (go.mod) with _test.go files",
          .settings = {{"tags", list, "--tags", "TAGS", "Build tags, with commas between them"},
                       {"race", flag, "--race", "", "Build with the race detector"},
                       {"flags", list},
                       {"build_flags", list},
                       {"debug_build_flags", list},
                       {"suites", text},
                       {"gotest", text}},
          .build_system = std::make_shared<GoModules>(),
          .frameworks = {std::make_shared<GoTesting>()},
          .source_rules = std::make_shared<GoSourceRules>(),
          .scan_version = 5,
          .scan_is_complete = true,
          .linker = link_suites,
          .editor = std::make_shared<GoEditor>(),
          .corpus = std::make_shared<GoCorpus>(),
          .benchmarks = std::make_shared<GoBenchmarks>(),
          .report_names = &reported_naming(),
          .native_tests = plan_native_tests};
}

}  // namespace assay::go
