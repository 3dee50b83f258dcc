#include "ecosystems/go/ecosystem.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/build/module_run.hpp"
#include "ecosystems/go/coverage/source_rules.hpp"
#include "ecosystems/go/doctor.hpp"
#include "ecosystems/go/fuzz/corpus.hpp"
#include "ecosystems/go/gotest/gotest_settings.hpp"
#include "ecosystems/go/project/finder.hpp"
#include "ecosystems/go/project/manifest.hpp"
#include "ecosystems/go/project/toolchain.hpp"
#include "ecosystems/go/reported_names.hpp"
#include "ecosystems/go/scan/scanner.hpp"
#include "ecosystems/go/suites/focus_edits.hpp"
#include "ecosystems/go/suites/linking.hpp"
#include "ecosystems/go/suites/scaffold.hpp"

namespace assay::go {
namespace {

class GoAdapter final : public Adapter, SourceEditor {
 public:
  [[nodiscard]] std::string_view name() const override { return k_adapter_name; }

  [[nodiscard]] std::string_view looks_for() const override {
    return "Go module (go.mod) with _test.go files";
  }

  [[nodiscard]] std::vector<SettingSpec> settings() const override {
    return {
        {"tags", SettingSpec::Type::list},        {"flags", SettingSpec::Type::list},
        {"build_flags", SettingSpec::Type::list}, {"debug_build_flags", SettingSpec::Type::list},
        {"suites", SettingSpec::Type::text},      {"gotest", SettingSpec::Type::text}};
  }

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

  [[nodiscard]] FileScan scan(const std::string& file, std::string_view text,
                              syntax::Memory* memory) const override {
    return scan_test_file(file, text, memory);
  }

  [[nodiscard]] Linker linker() const override { return link_suites; }
  [[nodiscard]] int scan_version() const override { return 4; }
  [[nodiscard]] bool scan_is_complete() const override { return true; }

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

  [[nodiscard]] const SourceRules& source_rules() const override { return m_source_rules; }
  [[nodiscard]] const ReportNameRules* naming() const override { return &reported_naming(); }
  [[nodiscard]] const SourceEditor* editor() const override { return this; }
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

  [[nodiscard]] const Corpus* corpus() const override { return &m_corpus; }

  [[nodiscard]] Platform platform(const Environment& environment) const override {
    Platform platform = Platform::here();
    if (std::string chosen = value_of(environment, "GOARCH"); !chosen.empty()) {
      platform.architecture = std::move(chosen);
    }
    return platform;
  }
  [[nodiscard]] Result<BenchDefaults> bench_defaults(const Project& project,
                                                     const std::string& root) const override {
    return read_gotest_settings(normal_path(join_path(root, project.name.folder)),
                                std::string(parent_of(join_path(root, project.manifest))))
        .map([](const GotestSettings& settings) { return settings.bench; });
  }

  Task<> run(RunServices& services, std::vector<ProjectContext*> contexts) const override {
    std::map<std::pair<std::string, bool>, std::vector<ProjectContext*>> by_module;
    for (ProjectContext* context : contexts) {
      by_module[{context->project().manifest, context->records_coverage()}].push_back(context);
    }
    TaskGroup modules;
    for (auto& [module, packages] : by_module) {
      modules.start(run_module(services, std::move(packages)));
    }
    co_await modules.join();
  }

 private:
  GoSourceRules m_source_rules;
  GoCorpus m_corpus;
};

}  // namespace

std::unique_ptr<Adapter> make_adapter() {
  return std::make_unique<GoAdapter>();
}

}  // namespace assay::go
