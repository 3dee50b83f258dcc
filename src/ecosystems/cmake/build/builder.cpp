#include "ecosystems/cmake/build/builder.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/cmake/benchmark_program.hpp"
#include "ecosystems/cmake/build/benchmark_programs.hpp"
#include "ecosystems/cmake/build/build_errors.hpp"
#include "ecosystems/cmake/build/build_folder.hpp"
#include "ecosystems/cmake/ctest/programs.hpp"
#include "ecosystems/cmake/ctest/registry.hpp"
#include "ecosystems/cmake/gcov.hpp"
#include "ecosystems/cmake/project/finder.hpp"
#include "ecosystems/cmake/project/script.hpp"
#include "model/packing.hpp"

namespace assay::cmake {
namespace {

std::string why_absent(const Node& test) {
  return fmt::format(
      "no program that CTest lists has this test: is {} built, and its program registered? One "
      "that CTest judges by its output or its own report runs only as a whole",
      test.location.file);
}

std::string why_not_built(const Node& benchmark) {
  return fmt::format(
      "no program that links Google Benchmark has it: is {} built? If an option turns it on, add "
      "that to cmake.configure_flags in assay.toml",
      benchmark.location.file);
}

/// Tests and benchmarks come from different builds, so each keeps the other's programs.
void add_known_programs(const Node& project, bool of_benchmarks, Programs& programs) {
  for (const Node* node : project.children) {
    if (node->confirmed && is_benchmark_program(*node) == of_benchmarks) {
      auto program = std::make_shared<Program>();
      program->node = {node->key,         node->occurrence, node->label,   node->kind,
                       node->description, node->handle,     node->location};
      program->is_built = false;
      programs.push_back(std::move(program));
    }
  }
}

/// It always runs the build tool, which alone knows what the project's targets are made from.
class CMakeBuilder final : public Builder {
 public:
  CMakeBuilder(ProjectContext& context, const NativeFrameworks& frameworks)
      : m_services(context.services()),
        m_context(context),
        m_frameworks(frameworks),
        m_source(join_path(m_services.root(), context.project().name.folder)) {}

  Task<Result<>> lock_folder() {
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
    m_is_users_folder = users_folder.has_value();
    m_folder =
        users_folder.value_or(join_path(guarded, is_for_benchmarks() ? "bench" : own_folder));
    const Result<> made = make_folders(guarded);
    if (made) {
      m_lock = co_await m_services.lock(guarded);
    }
    co_return made;
  }

  Task<Result<BuildKey>> key(ProjectContext& context, const BuildRecord& /*last*/) override {
    std::vector<Input> inputs;
    for (std::string& file : build_inputs(m_services.files(), context.project().name.folder)) {
      inputs.push_back({.path = std::move(file)});
    }
    co_return BuildKey{.inputs = std::move(inputs)};
  }

  Task<> build(std::vector<BuildOrder> orders) override {
    for (const BuildOrder& order : orders) {
      Built built{.record = {order.inputs}, .reads_anything = true};
      Result<> outcome = co_await configure_and_compile(order);
      built.record.notes = Packer().number(WallClock::now().time_since_epoch().count()).bytes();
      if (outcome && is_for_benchmarks()) {
        add_benchmarks(built);
      } else if (outcome) {
        outcome = co_await add_tests(built);
      }
      if (!outcome) {
        built.problem = build_error(outcome.error().message, paths());
      }
      order.deliver(std::move(built));
    }
    m_lock.reset();
  }

 private:
  [[nodiscard]] PathResolver paths() const { return {m_services.root(), {m_folder, m_source}}; }

  Task<Result<>> configure_and_compile(const BuildOrder& order) {
    const Lease slot = co_await m_services.build_slot();
    const Lease shown = m_context.show("building");
    touch_unnoticed_changes(order.last, order.inputs);
    const Result<> configured = co_await configure(m_folder, m_is_users_folder);
    if (!configured) {
      co_return configured;
    }
    m_configuration = configuration_of(m_folder, m_context.settings());
    if (!is_for_benchmarks()) {
      co_return co_await compile(order.inputs);
    }
    if (!m_configuration.empty()) {
      m_configuration = benchmark_configuration();
    }
    co_return co_await compile_benchmarks();
  }

  Task<Result<>> add_tests(Built& built) {
    const CTestFolders folders{m_folder, ctest_folders(m_folder), m_configuration, paths()};
    Result<Programs> programs = co_await registered_programs(m_context, folders, m_frameworks);
    co_return std::move(programs).map([&](Programs found) {
      built.programs = std::move(found);
      add_known_programs(m_context.root(), true, built.programs);
      built.registry = make_ctest_registry(m_context, m_folder, m_lock);
      built.why_absent = why_absent;
    });
  }

  void add_benchmarks(Built& built) const {
    add_known_programs(m_context.root(), false, built.programs);
    for (const auto& [target, path] : m_benchmarks) {
      auto program = std::make_shared<BuiltBenchmarks>();
      program->node = benchmark_program_node(target);
      program->command = {{path}, std::string(parent_of(path)), m_services.environment()};
      program->lock = m_lock;
      built.programs.push_back(std::move(program));
    }
    built.why_absent = why_not_built;
  }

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
  void touch_unnoticed_changes(const BuildRecord& earlier, const InputRecord& record) {
    const WallTime last_built(Unpacker(earlier.notes).number<Duration>());
    const auto cache = status_of(join_path(m_folder, "CMakeCache.txt"));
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

  [[nodiscard]] Strings build_arguments(bool is_first) const {
    Strings arguments{"--build", m_folder, "--parallel", std::to_string(m_services.parallelism())};
    if (!m_configuration.empty()) {
      append(arguments, {"--config", m_configuration});
    }
    if (is_first && m_must_clean) {
      arguments.emplace_back("--clean-first");
    }
    return arguments;
  }

  Task<Result<>> compile_benchmarks() {
    co_await offload([&] { m_benchmarks = benchmark_programs(m_folder, m_configuration); });
    if (m_benchmarks.empty()) {
      co_return Result<>();
    }
    Strings arguments = build_arguments(true);
    arguments.emplace_back("--target");
    std::ranges::transform(m_benchmarks, std::back_inserter(arguments), &BenchmarkProgram::target);
    co_return co_await run_cmake(std::move(arguments));
  }

  Task<Result<>> compile(const InputRecord& inputs) {
    Strings first = build_arguments(true);
    const Result<> built = co_await run_cmake(std::move(first));
    // The default target leaves out the test programs of a project that has a `check` target.
    Strings targets;
    if (built) {
      co_await offload(
          [&] { targets = excludes_targets(inputs) ? targets_of_tests(m_folder) : Strings(); });
    }
    if (targets.empty()) {
      co_return built;
    }
    Strings arguments = build_arguments(false);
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
  const NativeFrameworks& m_frameworks;
  std::string m_source;
  std::string m_folder;
  bool m_is_users_folder = false;
  /// Keeps other assay processes from building there.
  Lease m_lock;
  /// Empty if there is no choice to make.
  std::string m_configuration;
  std::vector<BenchmarkProgram> m_benchmarks;
  Strings m_choices;
  bool m_must_clean = false;
};

}  // namespace

Task<Result<std::unique_ptr<Builder>>> make_builder(ProjectContext& context,
                                                    const NativeFrameworks& frameworks) {
  auto builder = std::make_unique<CMakeBuilder>(context, frameworks);
  const Result<> locked = co_await builder->lock_folder();
  if (!locked) {
    co_return fail(locked.error());
  }
  co_return std::move(builder);
}

}  // namespace assay::cmake
