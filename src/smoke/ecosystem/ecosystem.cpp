#include "smoke/ecosystem/ecosystem.hpp"

#include "interfaces/side_by_side.hpp"
#include "smoke/ecosystem/finder.hpp"
#include "smoke/ecosystem/project_run.hpp"
#include "smoke/settings.hpp"

namespace assay::smoke {
namespace {

class SmokeSourceRules final : public SourceRules {
 public:
  [[nodiscard]] bool is_source(std::string_view /*file*/) const override { return false; }
  /// A host loads nothing but the inputs of the build.
  [[nodiscard]] Strings files_of(const Project& /*project*/,
                                 VisibleFiles& /*files*/) const override {
    return {};
  }
};

class SmokeAdapter final : public Adapter {
 public:
  [[nodiscard]] std::string_view name() const override { return k_settings_section; }
  [[nodiscard]] std::string_view looks_for() const override {
    return "extension to smoke in each run (smoke.profiles adds VS Code's)";
  }
  [[nodiscard]] std::string_view project_noun() const override { return "Extension"; }
  [[nodiscard]] std::vector<SettingSpec> settings() const override { return setting_specs(); }

  [[nodiscard]] bool is_manifest(std::string_view name) const override {
    return std::ranges::count(AppProfile::built_in(), name, &AppProfile::manifest_file) > 0;
  }

  [[nodiscard]] std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                            const Settings& settings) const override {
    return find_extensions(files, selection, settings);
  }

  [[nodiscard]] Strings built_inputs(FileIndex& files, const Settings& settings) const override {
    Strings bundles;
    for (const Project& project : find_extensions(files, {}, settings)) {
      if (const auto profile = profile_of(project, files, settings)) {
        append(bundles, bundles_of(project, *profile, files));
      }
    }
    return bundles;
  }

  [[nodiscard]] FileScan scan(const std::string& file, std::string_view text,
                              syntax::Memory* /*memory*/) const override {
    return scan_manifest(file, text);
  }
  [[nodiscard]] int scan_version() const override { return 1; }
  [[nodiscard]] bool scan_is_complete() const override { return false; }

  [[nodiscard]] Result<std::vector<Tool>> tools(const Environment& /*environment*/) const override {
    return {};
  }

  [[nodiscard]] std::string describe(const Project& project, FileIndex& files,
                                     const Settings& settings) const override {
    const Result<AppProfile> profile = profile_of(project, files, settings);
    return profile ? fmt::format("{}, smoked as in {}", project.label, profile->title())
                   : profile.error().message;
  }

  [[nodiscard]] const SourceRules& source_rules() const override { return m_source_rules; }

  Task<> run(RunServices& services, std::vector<ProjectContext*> contexts) const override {
    return run_side_by_side(services, std::move(contexts), run_project);
  }

 private:
  SmokeSourceRules m_source_rules;
};

}  // namespace

std::unique_ptr<Adapter> make_adapter() {
  return std::make_unique<SmokeAdapter>();
}

}  // namespace assay::smoke
