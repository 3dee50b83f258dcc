#include "smoke/ecosystem/ecosystem.hpp"

#include "base/fs/paths.hpp"
#include "node/package_files.hpp"
#include "smoke/ecosystem/finder.hpp"
#include "smoke/ecosystem/hook_driver.hpp"
#include "smoke/settings.hpp"

namespace assay::smoke {
namespace {

class SmokeSourceRules final : public SourceRules {
 public:
  [[nodiscard]] bool is_source(std::string_view /*file*/) const override { return false; }
};

std::vector<Input> inputs_of(const Project& project, const AppProfile& profile, FileIndex& files) {
  const std::string& folder = project.name.folder;
  if (!profile.runs_in_sandbox()) {
    return node::inputs_of_extension(files.absolute(folder));
  }
  Strings paths = bundles_of(project, profile, files);
  append(paths, {project.manifest, join_path(folder, "smoke.corpus.json"), "assay.toml"});
  if (is_absolute(profile.folder())) {
    paths.push_back(shorten_path(profile.folder(), files.root()));
  }
  std::vector<Input> inputs;
  std::ranges::transform(paths, std::back_inserter(inputs),
                         [](const std::string& path) { return Input{path}; });
  // A panel's page can make the manifest invalid.
  inputs.push_back({folder, Input::Shape::files_below, ".html !/node_modules/"});
  return inputs;
}

/// The user's own tools build an extension, so this takes its files as they are.
class ExtensionBuilder final : public Builder {
 public:
  explicit ExtensionBuilder(Subject subject)
      : m_extension(std::make_shared<BuiltExtension>(std::move(subject))) {}

  Task<Result<BuildKey>> key(ProjectContext& context, const BuildRecord& /*last*/) override {
    co_return BuildKey{.inputs = inputs_of(context.project(), m_extension->subject.profile,
                                           context.services().files())};
  }

  Task<> build(std::vector<BuildOrder> orders) override {
    for (const BuildOrder& order : orders) {
      order.deliver(
          {.record = {order.inputs}, .programs = {m_extension}, .why_absent = [](const Node&) {
             return std::string("its host has no such hook");
           }});
    }
    co_return;
  }

 private:
  std::shared_ptr<const BuiltExtension> m_extension;
};

class Extensions final : public BuildSystem {
 public:
  [[nodiscard]] bool is_manifest(std::string_view name) const override {
    return std::ranges::count(AppProfile::built_in(), name, &AppProfile::manifest_file) > 0;
  }

  [[nodiscard]] std::vector<Project> detect(FileIndex& files, const Selection& selection,
                                            const Settings& settings) const override {
    return find_extensions(files, selection, settings);
  }

  [[nodiscard]] Result<std::vector<Tool>> tools(const Environment& /*environment*/) const override {
    return {};
  }

  [[nodiscard]] std::string describe(const Project& project, FileIndex& files,
                                     const Settings& settings) const override {
    const Result<AppProfile> profile = profile_of(project, files, settings);
    return profile ? fmt::format("{}, smoked as in {}", project.label, profile->title())
                   : profile.error().message;
  }

  [[nodiscard]] Task<Result<std::unique_ptr<Builder>>> builder(
      std::vector<ProjectContext*> group) const override {
    const ProjectContext& context = *group.front();
    const RunServices& services = context.services();
    SmokeOptions options;
    const Result<AppProfile> profile = complete_from(context.settings(), options).and_then([&] {
      return profile_of(context.project(), services.files(), context.settings());
    });
    if (!profile) {
      co_return fail(profile.error());
    }
    co_return std::make_unique<ExtensionBuilder>(
        Subject{normal_path(services.files().absolute(context.project().name.folder)),
                services.root(), *profile, options, services.environment()});
  }
};

class Hooks final : public Framework {
 public:
  void scan(FileScan& found, std::string_view text, syntax::Memory* /*memory*/) const override {
    found = scan_manifest(found.file, text);
  }

  [[nodiscard]] std::shared_ptr<Driver> open(const Program& program,
                                             ProjectContext& context) const override {
    return make_hook_driver(dynamic_cast<const BuiltExtension&>(program), context);
  }
};

}  // namespace

Ecosystem make_ecosystem() {
  return {.name = k_settings_section,
          .looks_for = "extension to smoke in each run (smoke.profiles adds VS Code's)",
          .project_noun = "Extension",
          .settings = setting_specs(),
          .build_system = std::make_shared<Extensions>(),
          .frameworks = {std::make_shared<Hooks>()},
          .source_rules = std::make_shared<SmokeSourceRules>()};
}

}  // namespace assay::smoke
