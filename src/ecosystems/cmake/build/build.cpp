#include "ecosystems/cmake/build/build.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/cmake/build/build_errors.hpp"
#include "ecosystems/cmake/build/build_folder.hpp"
#include "ecosystems/cmake/build/gcov.hpp"
#include "ecosystems/cmake/ctest/entry.hpp"
#include "ecosystems/cmake/project/finder.hpp"
#include "ecosystems/cmake/project/script.hpp"
#include "model/packing.hpp"

namespace assay::cmake {
namespace {

class Builder {
 public:
  Builder(RunServices& services, ProjectContext& context)
      : m_services(services),
        m_context(context),
        m_source(join_path(services.root(), context.project().name.folder)) {}

  Task<std::optional<Build>> build() {
    const Lease slot = co_await m_services.build_slot();
    const Lease shown = m_context.show("building");
    std::optional<std::string> users_folder;
    co_await offload([&] {
      users_folder =
          users_build_folder(join_path(m_services.users_root(), m_context.project().name.folder),
                             m_context.settings());
      // Counting slows programs down and benchmarks need optimising, so each has its own folder.
      if (users_folder && (m_context.records_coverage() || is_for_benchmarks())) {
        m_choices = choices_made_in(*users_folder);
        users_folder.reset();
      }
    });
    const std::string_view own_folder = m_context.records_coverage() ? "coverage" : "build";
    const std::string guarded = users_folder ? *users_folder : m_context.cache_folder();
    Build build{.folder = users_folder.value_or(
                    join_path(guarded, is_for_benchmarks() ? "bench" : own_folder))};
    if (const auto made = make_folders(guarded); !made) {
      m_context.fail(m_context.root(), TestResult::errored(Reason::build, made.error().message));
      co_return std::nullopt;
    }
    build.lock = co_await m_services.lock(guarded);

    BuildRecord record;
    record.inputs = co_await take_inputs(build.folder);
    const bool is_needed = co_await m_context.is_needed(record.inputs);
    if (!is_needed) {
      co_return std::nullopt;
    }
    Result<> outcome = co_await configure(build.folder, users_folder.has_value());
    if (outcome) {
      build.configuration = configuration_of(build.folder, m_context.settings());
      if (is_for_benchmarks() && !build.configuration.empty()) {
        build.configuration = benchmark_configuration();
      }
      Task<Result<>> compiling =
          is_for_benchmarks() ? compile_benchmarks(build) : compile(build, record.inputs);
      outcome = co_await compiling;
    }
    record.notes = Packer().number(WallClock::now().time_since_epoch().count()).bytes();
    m_context.use_build(record);
    if (!outcome) {
      m_context.fail(m_context.root(),
                     build_error(outcome.error().message,
                                 PathResolver(m_services.root(), {build.folder, m_source})));
      co_return std::nullopt;
    }
    co_return build;
  }

 private:
  [[nodiscard]] bool is_for_benchmarks() const { return m_services.purpose() == Purpose::bench; }

  /// The setting, else the build type of the user's folder if that optimises.
  [[nodiscard]] std::string benchmark_configuration() const {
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

  /// Make and Ninja go by modification times, and would miss a change that left an old one.
  /// Such a file is touched.
  Task<InputRecord> take_inputs(const std::string& folder) {
    const BuildRecord earlier = (co_await m_context.last_build()).value_or(BuildRecord());
    std::vector<Input> inputs;
    for (std::string& file : build_inputs(m_services.files(), m_context.project().name.folder)) {
      inputs.push_back({.path = std::move(file)});
    }
    InputRecord record =
        co_await m_services.fingerprint(std::move(inputs), WallTime::max(), earlier.inputs);
    const WallTime last_built(Unpacker(earlier.notes).number<Duration>());
    const auto cache = status_of(join_path(folder, "CMakeCache.txt"));
    const auto& known = earlier.inputs.inputs;
    for (const HashedInput& now : record.inputs) {
      const auto before = std::ranges::lower_bound(known, now.input, {}, &HashedInput::input);
      const bool is_known = before != known.end() && before->input == now.input;
      if (is_known ? before->content == now.content : !cache) {
        continue;
      }
      const std::string path = join_path(m_services.root(), now.input.path);
      const FileStatus file = status_of(path).value_or(FileStatus());
      // With no earlier content to go by, a file is suspect if it was backdated since the
      // configure.
      const bool looks_older =
          is_known ? file.modified <= last_built
                   : file.changed > std::max(file.modified + std::chrono::seconds(1),
                                             cache.value_or(FileStatus()).modified);
      if (looks_older && !touch_file(path)) {
        m_must_clean = true;
      }
    }
    co_return record;
  }

  Task<Result<>> configure(const std::string& folder, bool is_users) {
    const Environment& environment = m_services.environment();
    Strings arguments{"-S", m_source, "-B", folder};
    append(arguments, m_choices);
    if (is_for_benchmarks()) {
      arguments.push_back("-DCMAKE_BUILD_TYPE=" + benchmark_configuration());
    }
    append(arguments, m_context.settings().get<Strings>("configure_flags"));
    if (is_users) {
      if (is_configured_for(folder, m_source)) {
        co_return Result<>();
      }
      co_return co_await run_cmake(std::move(arguments));
    }
    // So that a debugger can show lines, whatever the build type.
    arguments.insert(arguments.begin(), {"-DCMAKE_C_FLAGS_INIT=-g", "-DCMAKE_CXX_FLAGS_INIT=-g",
                                         "--no-warn-unused-cli"});
    if (m_context.records_coverage()) {
      const std::string script = folder + ".cmake";
      if (Result<> written = is_file(script) ? Result<>() : write_file(script, k_coverage_script);
          !written) {
        co_return written;
      }
      arguments.push_back("-DCMAKE_PROJECT_INCLUDE=" + script);
    }
    const auto has_flag = [&](std::string_view flag) {
      return std::ranges::any_of(arguments,
                                 [&](const auto& each) { return each.starts_with(flag); });
    };
    if (!has_flag("-G") && !has_flag("--preset") && !environment.contains("CMAKE_GENERATOR") &&
        find_program("ninja", environment)) {
      arguments.emplace_back("-GNinja");
    }
    if (const auto config = m_context.settings().get<std::string>("config"); !config.empty()) {
      arguments.push_back("-DCMAKE_BUILD_TYPE=" + config);
    }
    // CMake reads these on the first configure only, so a change needs a new folder.
    Hasher choices;
    choices.add(join(arguments, "\n"));
    for (const auto& [name, value] : environment) {
      if (name.starts_with("CMAKE_") ||
          is_one_of(name, {"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS"})) {
        choices.add(name).add(value);
      }
    }
    // A variable may hold a secret.
    const std::string recipe = to_hex(choices.value());
    const std::string recipe_file = join_path(folder, k_recipe_file);
    if (read_file(recipe_file).value_or("") != recipe) {
      co_await offload([&] { remove_all(folder); });
    } else if (!is_for_benchmarks()) {
      co_return Result<>();
    }
    // Only a configure tells which programs there are now.
    if (Result<> asked = is_for_benchmarks() ? ask_for_targets(folder) : Result<>(); !asked) {
      co_return asked;
    }
    const Result<> configured = co_await run_cmake(std::move(arguments));
    co_return configured ? write_file(recipe_file, recipe) : configured;
  }

  [[nodiscard]] Strings build_arguments(const Build& build, bool is_first) const {
    Strings arguments{"--build", build.folder, "--parallel",
                      std::to_string(m_services.parallelism())};
    if (!build.configuration.empty()) {
      append(arguments, {"--config", build.configuration});
    }
    arguments.insert(arguments.end(), is_first && m_must_clean ? 1 : 0, "--clean-first");
    return arguments;
  }

  Task<Result<>> compile_benchmarks(Build& build) {
    co_await offload(
        [&] { build.benchmarks = benchmark_programs(build.folder, build.configuration); });
    if (build.benchmarks.empty()) {
      co_return Result<>();
    }
    Strings arguments = build_arguments(build, true);
    arguments.emplace_back("--target");
    std::ranges::transform(build.benchmarks, std::back_inserter(arguments),
                           &BenchmarkProgram::target);
    co_return co_await run_cmake(std::move(arguments));
  }

  Task<Result<>> compile(const Build& build, const InputRecord& inputs) {
    Strings first = build_arguments(build, true);
    const Result<> built = co_await run_cmake(std::move(first));
    // The default target leaves out the test programs of a project that has a `check` target.
    Strings targets;
    if (built) {
      co_await offload(
          [&] { targets = excludes_targets(inputs) ? targets_of_tests(build.folder) : Strings(); });
    }
    if (targets.empty()) {
      co_return built;
    }
    Strings arguments = build_arguments(build, false);
    arguments.emplace_back("--target");
    append(arguments, targets);
    co_return co_await run_cmake(std::move(arguments));
  }

  [[nodiscard]] bool excludes_targets(const InputRecord& record) const {
    return std::ranges::any_of(record.inputs, [&](const HashedInput& each) {
      const std::string& file = each.input.path;
      return (name_of(file) == k_list_file || file.ends_with(".cmake")) &&
             contains(read_file(join_path(m_services.root(), file)).value_or(""),
                      "EXCLUDE_FROM_ALL");
    });
  }

  /// The error holds the output.
  Task<Result<>> run_cmake(Strings arguments) {
    arguments.insert(arguments.begin(), "cmake");

    const Command command{std::move(arguments), m_source,
                          without_gtest_controls(m_services.environment())};
    Excerpt output;
    OutputSinks sinks{.output = [&](std::string_view bytes) { output.append(bytes); }};
    Captured outcome;
    outcome.exit = co_await m_services.run_tool(command, std::move(sinks));
    if (outcome.ok()) {
      co_return Result<>();
    }
    co_return fail("{}", output.text().empty() ? outcome.failure("cmake") : output.text());
  }

  RunServices& m_services;
  ProjectContext& m_context;
  std::string m_source;
  Strings m_choices;
  bool m_must_clean = false;
};

}  // namespace

Task<std::optional<Build>> build_project(RunServices& services, ProjectContext& context) {
  Builder builder(services, context);
  co_return co_await builder.build();
}

}  // namespace assay::cmake
