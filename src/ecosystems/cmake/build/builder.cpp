#include "ecosystems/cmake/build/builder.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/cmake/benchmark_program.hpp"
#include "ecosystems/cmake/build/benchmark_programs.hpp"
#include "ecosystems/cmake/build/build_errors.hpp"
#include "ecosystems/cmake/build/build_scope.hpp"
#include "ecosystems/cmake/build/configuration.hpp"
#include "ecosystems/cmake/ctest/registry.hpp"
#include "ecosystems/cmake/project/source_files.hpp"
#include "model/packing.hpp"

namespace assay::cmake {
namespace {

std::string why_absent(const Node& test) {
  return fmt::format(
      "no program that CTest lists has this test: is {} built, and its program registered? An "
      "option or a preset may leave it out. One that CTest judges by its output or its own report "
      "runs only as a whole",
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
      programs.push_back(unbuilt_program(*node));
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
        m_configuration(context) {}

  Task<Result<>> lock_folder() {
    const Result<std::string> guarded = co_await m_configuration.choose_folder();
    const Result<> made = guarded.and_then(make_folders);
    if (made) {
      m_lock = co_await m_services.lock(*guarded);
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
      const Result<> outcome = co_await configure_and_build(order, built);
      built.record.notes = Packer().number(WallClock::now().time_since_epoch().count()).bytes();
      if (!outcome) {
        built.problem = build_error(outcome.error().message, paths());
      }
      order.deliver(std::move(built));
    }
    m_lock.reset();
  }

 private:
  [[nodiscard]] const std::string& folder() const { return m_configuration.folder(); }
  [[nodiscard]] PathResolver paths() const {
    return {m_services.root(), {folder(), m_configuration.source()}};
  }
  [[nodiscard]] Preset preset() const { return m_configuration.preset().value_or(Preset()); }

  Task<Result<>> configure_and_build(const BuildOrder& order, Built& built) {
    const Lease slot = co_await m_services.build_slot();
    const Lease shown = m_context.show("building");
    touch_unnoticed_changes(order.last, order.inputs);
    const Result<> configured = co_await m_configuration.configure();
    if (!configured) {
      co_return configured;
    }
    if (m_configuration.is_for_benchmarks()) {
      co_return co_await build_benchmarks(built);
    }
    for (const HashedInput& each : order.inputs.inputs) {
      m_sources.push_back(join_path(m_services.root(), each.input.path));
    }
    // Coverage also counts the code that no selected test has.
    std::optional<Nodes> tests =
        m_context.records_coverage() ? std::nullopt : m_context.narrowed_to();
    co_return co_await build_tests(std::move(tests), built);
  }

  Task<Result<>> build_tests(std::optional<Nodes> tests, Built& built) {
    const Result<> compiled = co_await compile_for(tests);
    if (!compiled) {
      co_return compiled;
    }
    const CTestFolders folders{m_configuration.source(),      folder(),
                               ctest_folders(folder()),       m_configuration.name(),
                               m_configuration.test_preset(), paths()};
    Result<CTestListing> listing = co_await ask_ctest(m_services, folders);
    if (!listing) {
      co_return fail(listing.error());
    }
    bool is_too_narrow = false;
    co_await offload([&] {
      m_scope->add_late_programs(*listing);
      NativePrograms programs = sort_into_programs(*listing, folders, m_frameworks);
      is_too_narrow = m_scope->is_too_narrow(programs);
      built.programs = m_scope->settle(std::move(programs), m_context.root());
    });
    if (is_too_narrow) {
      co_return co_await build_tests(std::nullopt, built);
    }
    if (built.programs.empty()) {
      if (m_configuration.needs_tests()) {
        co_return fail("{}", m_configuration.why_no_tests());
      }
      m_context.warn(m_configuration.why_no_tests());
    }
    add_known_programs(m_context.root(), true, built.programs);
    built.registry = make_ctest_registry(m_context, folder(), std::move(listing->rules), m_lock);
    built.why_absent = why_absent;
    co_return Result<>();
  }

  Task<> choose_scope(const std::optional<Nodes>& tests) {
    co_await offload([&] {
      m_scope =
          std::make_unique<BuildScope>(folder(), m_configuration.name(), ProgramTexts(m_sources));
      m_scope->narrow_to(tests.value_or(Nodes()), m_services.root());
    });
  }

  /// It fails only if no wanted test is left to run.
  Task<Result<>> compile_for(const std::optional<Nodes>& tests) {
    co_await choose_scope(tests);
    Result<> compiled;
    // A test that is new to the rules would otherwise cost a whole build.
    if (tests && !m_scope->is_narrowed() && !m_scope->graph().targets().empty()) {
      Strings rules{m_scope->graph().own_goal()};
      compiled = co_await compile(std::move(rules), Strings());
      if (!compiled) {
        co_return compiled;
      }
    }
    Strings built_goals;
    // The build may generate its own rules anew, which then have other targets.
    for (int round = 0; round < 2; ++round) {
      if (!m_scope->graph().is_current()) {
        co_await choose_scope(tests);
      } else if (round > 0) {
        break;
      }
      Strings goals = m_scope->goals(preset().build.targets);
      if (std::exchange(built_goals, goals) != goals) {
        Strings options = m_scope->graph().keep_going();
        compiled = co_await compile(std::move(goals), std::move(options));
      }
    }
    if (!compiled && m_scope->take_failure(compiled.error().message, paths())) {
      compiled = {};
    }
    co_return compiled;
  }

  Task<Result<>> build_benchmarks(Built& built) {
    std::vector<BenchmarkProgram> benchmarks;
    co_await offload([&] { benchmarks = benchmark_programs(folder(), m_configuration.name()); });
    Strings targets;
    add_known_programs(m_context.root(), false, built.programs);
    for (const auto& [target, path] : benchmarks) {
      auto program = std::make_shared<BuiltBenchmarks>();
      program->node = benchmark_program_node(target);
      program->command = {{path}, std::string(parent_of(path)), m_services.environment()};
      program->lock = m_lock;
      built.programs.push_back(std::move(program));
      targets.push_back(target);
    }
    built.why_absent = why_not_built;
    if (targets.empty()) {
      co_return Result<>();
    }
    co_return co_await compile(std::move(targets), Strings());
  }

  Task<Result<>> compile(Strings goals, Strings tool_options) {
    Strings arguments{"--build", folder(), "--parallel", std::to_string(m_services.parallelism())};
    if (const std::string configuration = m_configuration.name(); !configuration.empty()) {
      append(arguments, {"--config", configuration});
    }
    if (std::exchange(m_must_clean, false)) {
      arguments.emplace_back("--clean-first");
    }
    const BuildPreset own = preset().build;
    for (const Strings& more : {{"--target"}, goals, {"--"}, tool_options, own.tool_options}) {
      append(arguments, more);
    }
    co_return co_await run_cmake(m_services, std::move(arguments), m_configuration.source(),
                                 own.environment);
  }

  /// Make and Ninja go by modification times, and would miss a change that left an old one.
  /// Such a file is touched.
  void touch_unnoticed_changes(const BuildRecord& earlier, const InputRecord& record) {
    const WallTime last_built(Unpacker(earlier.notes).number<Duration>());
    const auto cache = status_of(join_path(folder(), "CMakeCache.txt"));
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

  RunServices& m_services;
  ProjectContext& m_context;
  const NativeFrameworks& m_frameworks;
  Configuration m_configuration;
  /// Keeps other assay processes from building there.
  Lease m_lock;
  std::unique_ptr<BuildScope> m_scope;
  Strings m_sources;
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
