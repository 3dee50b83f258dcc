#include "ecosystems/cmake/project/presets.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/cmake/project/preset_files.hpp"

namespace assay::cmake {
namespace {

using Views = std::vector<PresetView>;

const PresetView* preset_named(const Views& views, std::string_view name) {
  const auto found = std::ranges::find(views, name, &PresetView::name);
  return found == views.end() ? nullptr : &*found;
}

/// The only one, or the one with a name that says that it is the usual one.
const PresetView* obvious_among(const Views& views, std::string_view own_name = "default") {
  for (const std::string_view name : {own_name, std::string_view("default")}) {
    if (const PresetView* named = preset_named(views, name)) {
      return named;
    }
  }
  return views.size() == 1 ? &views.front() : nullptr;
}

Views users_of(const PresetView& configure, Views views) {
  std::erase_if(views, [&](const PresetView& each) {
    return each["configurePreset"].text() != configure.name();
  });
  return views;
}

std::string names_of(const Views& views) {
  Strings names;
  std::ranges::transform(views, std::back_inserter(names), &PresetView::name);
  return join(names, ", ");
}

class PresetChooser {
 public:
  PresetChooser(const PresetQuestion& question, PresetFiles files)
      : m_question(question), m_files(std::move(files)) {}

  [[nodiscard]] Result<PresetChoice> by_name() const {
    if (const PresetView* test = preset_named(m_files.test, m_question.name)) {
      return PresetChoice{with_test(*test)};
    }
    if (const PresetView* configure = preset_named(m_files.configure, m_question.name)) {
      return with_obvious_test(*configure);
    }
    if (m_files.configure.empty()) {
      return PresetChoice{
          .doubt = fmt::format("it has no presets, so '{}' is not used", m_question.name)};
    }
    return fail(
        "there is no preset '{}' for this machine. The test presets are: {}. The configure presets "
        "are: {}",
        m_question.name, m_files.test.empty() ? "none" : names_of(m_files.test),
        names_of(m_files.configure));
  }

  [[nodiscard]] PresetChoice obvious() const {
    Views fitting = m_files.configure;
    std::erase_if(fitting, [&](const PresetView& each) { return !fits(each); });
    Views tests;
    for (const PresetView& configure : fitting) {
      std::ranges::move(users_of(configure, m_files.test), std::back_inserter(tests));
    }
    const PresetView* test = obvious_among(tests);
    if (test != nullptr &&
        (test->name() == "default" || preset_named(fitting, "default") == nullptr)) {
      return {with_test(*test)};
    }
    if (const PresetView* configure = obvious_among(fitting)) {
      return with_obvious_test(*configure);
    }
    return {.doubt = doubt_among(tests.empty() && m_question.configured_folder.empty() ? fitting
                                                                                       : tests),
            .filter = shared_filter(tests)};
  }

 private:
  static std::string doubt_among(const Views& views) {
    return views.empty()
               ? ""
               : fmt::format(
                     "none of its presets {} is the obvious one, so {} is used: choose with "
                     "--preset, or with cmake.preset in assay.toml",
                     names_of(views), shared_filter(views) ? "only their common filter" : "none");
  }

  static std::optional<TestPreset> shared_filter(const Views& tests) {
    const auto has_the_first = [&](const PresetView& each) {
      return each["filter"].is_object() && each["filter"].dump() == tests.front()["filter"].dump();
    };
    if (tests.empty() || !std::ranges::all_of(tests, has_the_first)) {
      return std::nullopt;
    }
    return TestPreset{.name = tests.front().name()};
  }

  [[nodiscard]] std::string folder_of(const PresetView& configure) const {
    const std::string folder = configure.expand(configure["binaryDir"]);
    return folder.empty() ? "" : normal_path(join_path(m_question.source_folder, folder));
  }

  /// The folder that the user has configured shows how they work.
  [[nodiscard]] bool fits(const PresetView& configure) const {
    const std::string generator = configure["generator"].text();
    if (m_question.configured_folder.empty()) {
      return generator.empty() || generator.starts_with("Ninja") || generator == "Unix Makefiles";
    }
    return is_same_file(folder_of(configure), m_question.configured_folder) &&
           is_one_of(generator, {"", m_question.generator});
  }

  [[nodiscard]] PresetChoice with_obvious_test(const PresetView& configure) const {
    const Views tests = users_of(configure, m_files.test);
    const PresetView* test = obvious_among(tests, configure.name());
    if (test == nullptr) {
      return {without_test(configure, configure.name()), doubt_among(tests), shared_filter(tests)};
    }
    return {with_test(*test)};
  }

  [[nodiscard]] Preset with_test(const PresetView& test) const {
    Preset preset =
        without_test(*preset_named(m_files.configure, test["configurePreset"].text()), test.name());
    JsonMembers execution = test.members("execution");
    preset.test = {.name = test.name(),
                   .environment = test.environment(),
                   .configuration = test["configuration"].text(),
                   .execution = execution,
                   .resource_file = test.expand(execution["resourceSpecFile"]),
                   .overwrites = test.expand_all(test["overwriteConfigurationFile"])};
    return preset;
  }

  [[nodiscard]] Preset without_test(const PresetView& configure, const std::string& name) const {
    Preset preset{.name = configure.name(),
                  .folder = folder_of(configure),
                  .files = m_files.text,
                  .build = {.environment = configure.environment()}};
    const Views builds = users_of(configure, m_files.build);
    const PresetView* namesake = preset_named(builds, name);
    if (const PresetView* build =
            namesake != nullptr ? namesake : obvious_among(builds, configure.name())) {
      preset.build = {build->environment(), (*build)["configuration"].text(),
                      build->expand_all((*build)["targets"]),
                      build->expand_all((*build)["nativeToolOptions"])};
      // Another's targets may be for something else, and running tests installs nothing.
      std::erase_if(preset.build.targets, [&](const std::string& target) {
        return build != namesake || target.starts_with("install") ||
               target.starts_with("package") || is_one_of(target, {"test", "clean"});
      });
    }
    return preset;
  }

  const PresetQuestion& m_question;
  PresetFiles m_files;
};

}  // namespace

Result<PresetChoice> choose_preset(const PresetQuestion& question, const Environment& environment) {
  if (question.name == k_no_preset) {
    return PresetChoice();
  }
  return read_preset_files(question.source_folder, environment)
      .and_then([&](PresetFiles files) -> Result<PresetChoice> {
        const PresetChooser chooser(question, std::move(files));
        return question.name.empty() ? chooser.obvious() : chooser.by_name();
      });
}

}  // namespace assay::cmake
