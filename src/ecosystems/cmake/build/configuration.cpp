#include "ecosystems/cmake/build/configuration.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/cmake/build/benchmark_programs.hpp"
#include "ecosystems/cmake/build/build_folder.hpp"
#include "ecosystems/cmake/ctest/entry.hpp"
#include "ecosystems/cmake/gcov.hpp"

namespace assay::cmake {
namespace {

/// A build that goes on after errors can print many, and each names a program that is old.
constexpr std::size_t k_max_build_output = std::size_t{64} << 20;

constexpr std::string_view k_preset_stamp_file = "CMakeFiles/assay-preset";

bool has_flag(const Strings& arguments, std::string_view flag) {
  return std::ranges::any_of(arguments, [&](const auto& each) { return each.starts_with(flag); });
}

/// CMake reads these on the first configure only, so a change needs a new folder. It is a hash,
/// since a variable may hold a secret.
std::string recipe_of(const Strings& arguments, const Environment& environment, Hash presets) {
  Hasher choices;
  choices.add(join(arguments, "\n"));
  for (const auto& [name, value] : environment) {
    if (name.starts_with("CMAKE_") ||
        is_one_of(name, {"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS"})) {
      choices.add(name).add(value);
    }
  }
  return to_hex(choices.value() ^ presets);
}

}  // namespace

Result<UsersBuild> users_build(const std::string& source_folder, const Settings& settings,
                               const Environment& environment) {
  UsersBuild build{users_build_folder(source_folder, settings).value_or("")};
  const PresetQuestion question{source_folder, settings.get<std::string>("preset"), build.folder,
                                build.folder.empty() ? "" : generator_of(build.folder)};
  if (question.name.empty() && has_flag(settings.get<Strings>("configure_flags"), "--preset")) {
    return build;
  }
  return choose_preset(question, environment).map([&](PresetChoice choice) {
    if (choice.preset && settings.get<std::string>("build_dir").empty()) {
      build.folder = choice.preset->folder;
    }
    build.choice = std::move(choice);
    return build;
  });
}

std::string configuration_for(const std::string& folder, const Settings& settings,
                              const std::optional<Preset>& preset) {
  for (const std::string& chosen : {settings.get<std::string>("config"),
                                    preset && preset->test ? preset->test->configuration : "",
                                    preset ? preset->build.configuration : ""}) {
    if (!chosen.empty()) {
      return chosen;
    }
  }
  return first_configuration_of(folder);
}

Task<Result<>> run_cmake(RunServices& services, Strings arguments, const std::string& folder,
                         const Environment& variables) {
  arguments.insert(arguments.begin(), "cmake");
  Command command{std::move(arguments), folder, variables};
  command.environment.merge(discovery_environment(services.environment()));
  Excerpt output(k_max_build_output);
  OutputSinks sinks{.output = [&](std::string_view bytes) { output.append(bytes); }};
  Captured outcome;
  outcome.exit = co_await services.run_tool(command, std::move(sinks));
  if (outcome.ok()) {
    co_return Result<>();
  }
  co_return fail("{}", output.text().empty() ? outcome.failure("cmake") : output.text());
}

Configuration::Configuration(ProjectContext& context)
    : m_context(context),
      m_services(context.services()),
      m_source(normal_path(join_path(m_services.root(), context.project().name.folder))) {}

Task<Result<std::string>> Configuration::choose_folder() {
  // Counting slows programs down and benchmarks need optimising, so each has its own folder.
  const bool needs_own = m_context.records_coverage() || is_for_benchmarks();
  Result<UsersBuild> users;
  co_await offload([&] {
    users = users_build(
        normal_path(join_path(m_services.users_root(), m_context.project().name.folder)),
        m_context.settings(), m_services.environment());
    if (users && !users->folder.empty() && needs_own) {
      m_choices = choices_made_in(users->folder);
    }
  });
  if (!users) {
    co_return fail(users.error());
  }
  if (!users->choice.doubt.empty()) {
    m_context.warn(fmt::format("{}: {}", m_context.project().label, users->choice.doubt));
  }
  m_preset = users->choice.preset;
  m_test_preset = users->choice.test_preset();
  m_is_users_folder = !users->folder.empty() && !needs_own;
  const std::string_view own_name = m_context.records_coverage() ? "coverage" : "build";
  m_folder = m_is_users_folder
                 ? users->folder
                 : join_path(m_context.cache_folder(), is_for_benchmarks() ? "bench" : own_name);
  co_return m_is_users_folder ? m_folder : m_context.cache_folder();
}

/// The setting, else the build type of the user's folder if that optimises.
std::string Configuration::benchmark_configuration() const {
  std::string chosen = "Release";
  for (const std::string& choice : m_choices) {
    const std::string value = choice.substr(choice.find('=') + 1);
    if (choice.starts_with("-DCMAKE_BUILD_TYPE:") && contains(lowercase(value), "rel")) {
      chosen = value;
    }
  }
  const auto setting = m_context.settings().get<std::string>("config");
  return setting.empty() ? chosen : setting;
}

std::string Configuration::name() const {
  return is_for_benchmarks() && !first_configuration_of(m_folder).empty()
             ? benchmark_configuration()
             : configuration_for(m_folder, m_context.settings(), m_preset);
}

Strings Configuration::common_arguments() const {
  Strings arguments{"-S", m_source, "-B", m_folder};
  // Another revision may lack it.
  if (m_preset && (m_services.root() == m_services.users_root() || m_choices.empty())) {
    arguments.push_back("--preset=" + m_preset->name);
  }
  append(arguments, m_choices);
  if (is_for_benchmarks()) {
    arguments.push_back("-DCMAKE_BUILD_TYPE=" + benchmark_configuration());
  }
  append(arguments, m_context.settings().get<Strings>("configure_flags"));
  return arguments;
}

Task<Result<>> Configuration::configure() {
  Result<> done;
  if (m_is_users_folder) {
    done = co_await configure_users_folder();
  } else {
    done = co_await configure_own_folder();
  }
  if (!done && m_preset) {
    co_return fail(
        "{}\nassay used the preset {}: choose another with --preset, or none with --preset {}",
        trim(done.error().message), m_preset->name, k_no_preset);
  }
  co_return done;
}

bool Configuration::is_preset_named() const {
  return !m_context.settings().get<std::string>("preset").empty();
}

/// The preset with its files, and then the cache that it gave.
Strings Configuration::preset_stamps() const {
  return {to_hex(Hasher()
                     .add(join(common_arguments(), "\n"))
                     .add(m_preset ? m_preset->files : k_no_hash)
                     .value()),
          to_hex(Hasher().add(join(choices_made_in(m_folder), "\n")).value())};
}

/// Unless the preset is named, a folder that the user has configured is left as it is.
bool Configuration::has_applied_preset() const {
  const std::string earlier = read_file(join_path(m_folder, k_preset_stamp_file)).value_or("");
  const Strings now = preset_stamps();
  if (is_preset_named()) {
    return earlier == join(now, " ");
  }
  return earlier.empty() || earlier.starts_with(now.front());
}

Task<Result<>> Configuration::configure_users_folder() {
  const bool is_new = !is_configured_for(m_folder, m_source);
  if (!is_new && (!m_preset || has_applied_preset())) {
    co_return Result<>();
  }
  Strings arguments = common_arguments();
  Result<> done = co_await run_cmake(m_services, std::move(arguments), m_source);
  if (done && m_preset) {
    done = write_file(join_path(m_folder, k_preset_stamp_file), join(preset_stamps(), " "));
  }
  if (done && m_preset && is_new && is_preset_named()) {
    done = write_file(join_path(m_folder, k_named_preset_file), "");
  }
  co_return done;
}

Task<Result<>> Configuration::configure_own_folder() {
  const Environment& environment = m_services.environment();
  // So that a debugger can show lines, whatever the build type.
  Strings arguments{"-DCMAKE_C_FLAGS_INIT=-g", "-DCMAKE_CXX_FLAGS_INIT=-g", "--no-warn-unused-cli"};
  append(arguments, common_arguments());
  if (m_context.records_coverage()) {
    const std::string script = m_folder + ".cmake";
    if (Result<> written = is_file(script) ? Result<>() : write_file(script, k_coverage_script);
        !written) {
      co_return written;
    }
    arguments.push_back("-DCMAKE_PROJECT_INCLUDE=" + script);
  }
  if (!has_flag(arguments, "-G") && !has_flag(arguments, "--preset") &&
      !environment.contains("CMAKE_GENERATOR") && find_program("ninja", environment)) {
    arguments.emplace_back("-GNinja");
  }
  if (const auto config = m_context.settings().get<std::string>("config"); !config.empty()) {
    arguments.push_back("-DCMAKE_BUILD_TYPE=" + config);
  }
  const std::string recipe =
      recipe_of(arguments, environment, m_preset ? m_preset->files : k_no_hash);
  const std::string recipe_file = join_path(m_folder, k_recipe_file);
  if (read_file(recipe_file).value_or("") != recipe) {
    co_await offload([&] { remove_all(m_folder); });
  } else if (!is_for_benchmarks()) {
    co_return co_await turn_tests_on();
  }
  // Only a configure tells which programs there are now.
  if (Result<> asked = is_for_benchmarks() ? ask_for_targets(m_folder) : Result<>(); !asked) {
    co_return asked;
  }
  Result<> done = co_await run_cmake(m_services, std::move(arguments), m_source);
  done = done ? write_file(recipe_file, recipe) : done;
  if (done && !is_for_benchmarks()) {
    done = co_await turn_tests_on();
  }
  co_return done;
}

Task<Result<>> Configuration::turn_tests_on() {
  Strings arguments;
  co_await offload([&] {
    const std::string chosen = join(m_context.settings().get<Strings>("configure_flags"), " ");
    for (const std::string& option :
         has_any_test(m_folder) ? Strings() : test_options_of(m_folder).sure) {
      if (!contains(chosen, option)) {
        arguments.push_back(fmt::format("-D{}=ON", option));
      }
    }
  });
  if (arguments.empty()) {
    co_return Result<>();
  }
  const std::string options = join(arguments, " ");
  arguments.push_back(m_folder);
  const Result<> done = co_await run_cmake(m_services, std::move(arguments), m_source);
  if (!done) {
    remove_all(join_path(m_folder, k_recipe_file));
    co_return fail("{}\nassay added {}, as there were no tests without it",
                   trim(done.error().message), options);
  }
  co_return done;
}

bool Configuration::needs_tests() const {
  auto execution = m_test_preset.value_or(TestPreset()).execution;
  return execution["noTestsAction"].text() == "error";
}

std::string Configuration::why_no_tests() const {
  const TestOptions options = test_options_of(m_folder);
  const Strings& named = options.sure.empty() ? options.possible : options.sure;
  const std::string where = m_is_users_folder ? "configure that folder with it"
                                              : "add it to cmake.configure_flags in assay.toml";
  if (m_test_preset && has_any_test(m_folder)) {
    return fmt::format("CTest lists no tests in {} under the preset {}", m_folder,
                       m_test_preset->name);
  }
  if (named.empty()) {
    return fmt::format("CTest lists no tests in {}. If an option turns them on, {}", m_folder,
                       where);
  }
  return fmt::format("CTest lists no tests in {}. If -D{}=ON turns them on, {}", m_folder,
                     join(named, "=ON or -D"), where);
}

}  // namespace assay::cmake
