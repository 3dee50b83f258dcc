#include "ecosystems/go/build/module_builder.hpp"

#include <algorithm>
#include <deque>
#include <functional>
#include <set>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/build/build_log.hpp"
#include "ecosystems/go/build/import_shapes.hpp"
#include "ecosystems/go/build/kept_build.hpp"
#include "ecosystems/go/build/short_build.hpp"
#include "ecosystems/go/coverage/untested.hpp"
#include "ecosystems/go/delve.hpp"
#include "ecosystems/go/failure_parser.hpp"
#include "ecosystems/go/project/module_setup.hpp"
#include "ecosystems/go/project/package_graph.hpp"
#include "ecosystems/go/project/test_binary.hpp"

namespace assay::go {
namespace {

/// A package that needs building.
struct Pending {
  BuildOrder order;
  ProjectContext* context = order.context;
  Lease shown;
  InputRecord inputs;
  PackageFacts facts;
  /// The facts are from `go list`, and may be incomplete unless the build succeeds.
  bool is_newly_listed = false;
  /// The last build's list of inputs still holds. Empty until that has been checked.
  std::optional<bool> has_same_inputs;
  bool is_needed = true;
  /// An edit to its C or assembly can change its inputs.
  bool can_include = false;
  SharedSuites suites;
  Result<BuiltBinary> binary;
  Latch built;
};

Strings compiler_flags(const Json& go_env, const Environment& environment) {
  Strings flags;
  for (const char* name : {"CPATH", "C_INCLUDE_PATH", "CPLUS_INCLUDE_PATH"}) {
    const std::string value = value_of(environment, name);
    for (const std::string_view folder : split(value, ':')) {
      append(flags, {"-I", folder.empty() ? "." : std::string(folder)});
    }
  }
  for (const char* name : {"CGO_CPPFLAGS", "CGO_CFLAGS", "CGO_CXXFLAGS"}) {
    const std::string value = go_env[name].text();
    std::ranges::transform(split(value, ' '), std::back_inserter(flags),
                           [](std::string_view flag) { return std::string(flag); });
  }
  return flags;
}

bool had_includes(const Pending& package) {
  return KeptBuild::decode(package.order.last.notes).facts.has_includes;
}

std::string why_absent(const Node& test) {
  if (test.description.empty()) {
    return fmt::format("{} is not built on this platform", name_of(test.location.file));
  }
  return fmt::format(
      "{} is left out of the build by //{}. To give tags, set go.tags in assay.toml or "
      "GOFLAGS=-tags=...",
      name_of(test.location.file), test.description);
}

/// `./...` passes over a package all of whose files are for other tags or platforms.
bool is_left_out(const std::string& folder, const Strings& ignored_files) {
  return std::ranges::all_of(list_folder(folder), [&](const FolderEntry& entry) {
    return !entry.name.ends_with(".go") || entry.name.starts_with('_') ||
           entry.name.starts_with('.') || std::ranges::count(ignored_files, entry.name) > 0;
  });
}

class ModuleBuilder final : public Builder {
 public:
  ModuleBuilder(ProjectContext& first, ModuleSetup setup)
      : m_services(first.services()),
        m_first(first),
        m_setup(std::make_shared<ModuleSetup>(std::move(setup))),
        m_shapes(m_services.root()),
        m_recipe(m_setup->recipe()) {}

  /// Only the go command can tell which toolchain a version manager's wrapper starts.
  Task<> identify_toolchain() {
    if (m_setup->toolchain().is_wrapper) {
      co_await read_go_env();
      m_recipe = Hasher().add(m_recipe).add(m_go_env_text).value();
    }
  }

  Task<Result<BuildKey>> key(ProjectContext& /*context*/, const BuildRecord& last) override {
    const KeptBuild build = KeptBuild::decode(last.notes);
    const bool is_kept =
        !build.binary.empty() || (build.needs_no_binary && build.facts.is_reusable);
    co_return BuildKey{is_kept ? m_recipe : k_no_hash};
  }

  Task<std::optional<Built>> reuse(ProjectContext& context, const BuildRecord& last) override {
    const KeptBuild build = KeptBuild::decode(last.notes);
    const SharedSuites suites = co_await read_suites(context, build.facts.ignored_files);
    // A link of our own stays valid when another assay process replaces the kept binary.
    const std::string binary =
        build.needs_no_binary ? ""
                              : m_services.scratch_path(name_of(context.project().label)) + ".test";
    const bool is_lost =
        !binary.empty() && (!link_file(join_path(context.state_folder(), build.binary), binary) ||
                            status_of(binary).value_or(FileStatus()).size != build.size);
    if (is_lost || suites->identity() != build.harness) {
      co_return std::nullopt;
    }
    co_return Built{.programs = {program_of(context, build, binary, suites)},
                    .why_absent = why_absent};
  }

  Task<> build(std::vector<BuildOrder> orders) override {
    TaskGroup deliveries;
    for (BuildOrder& order : orders) {
      Pending& package = m_pending.emplace_back(std::move(order));
      package.shown = package.context->show("building");
      deliveries.start(deliver_when_built(package));
    }
    if (!m_pending.empty()) {
      co_await build_pending();
    }
    const std::string folder = shorten_path(m_setup->folder(), m_services.root());
    if (m_services.run_options().records_coverage && m_first.records_coverage() &&
        m_services.selects_whole(is_absolute(folder) ? "." : folder)) {
      co_await measure_untested(m_services, m_first, *m_setup);
    }
    co_await deliveries.join();
  }

 private:
  [[nodiscard]] std::shared_ptr<TestBinary> program_of(ProjectContext& context,
                                                       const KeptBuild& build,
                                                       const std::string& path,
                                                       SharedSuites suites) {
    auto binary = std::make_shared<TestBinary>();
    binary->setup = m_setup;
    binary->suites = std::move(suites);
    binary->flags = TestFlags::of(build.flags);
    binary->nests_tests = build.nests_tests;
    binary->goroot = build.facts.goroot;
    binary->ignored_files = build.facts.ignored_files;
    Command& command = binary->command = {{}, folder_of(context), m_services.environment()};
    if (!path.empty()) {
      command.arguments = {path};
      append(command.arguments, binary->flags.passed_on);
    }
    for (const std::string& warning : binary->flags.unheeded(!is_staged(m_services.purpose()))) {
      if (m_warnings.insert(warning).second) {
        context.warn(warning);
      }
    }
    // As under `go test`, a test that runs `go` gets the toolchain that built it.
    std::string& folders = command.environment["PATH"];
    folders = join_path(binary->goroot, "bin") + (folders.empty() ? "" : ":") + folders;
    add_snapshot_rules(m_services.run_options(), command.environment);
    return binary;
  }

  [[nodiscard]] std::string folder_of(const ProjectContext& context) const {
    return join_path(m_services.root(), context.project().name.folder);
  }

  [[nodiscard]] std::string pattern_of(const ProjectContext& context) const {
    return "./" + shorten_path(folder_of(context), m_setup->folder());
  }

  Task<SharedSuites> read_suites(const ProjectContext& context, const Strings& ignored_files) {
    SharedSuites suites = std::make_shared<PackageSuites>();
    if (has_suites(context.root())) {
      co_await offload([&] {
        suites = std::make_shared<PackageSuites>(m_services.root(), context.project(),
                                                 ignored_files, m_setup->route_rules());
      });
    }
    co_return suites;
  }

  Task<> write_harnesses() {
    std::map<std::string, std::string> texts;
    for (Pending& package : m_pending) {
      // A harness can only name what the build constraints let in.
      if (has_suites(package.context->root())) {
        co_await m_listed.wait();
      }
      package.suites = co_await read_suites(*package.context, package.facts.ignored_files);
      texts.insert(package.suites->overlay().begin(), package.suites->overlay().end());
    }
    if (!texts.empty()) {
      co_await read_go_env();
      m_overlay =
          m_setup->write_overlay(texts, m_work_folder, Json::parse(m_go_env_text).value_or(Json()));
    }
  }

  Task<> read_go_env() {
    if (m_go_env_text.empty()) {
      const Command command = m_setup->env_command();
      const Captured printed = co_await m_services.capture(command, Duration::zero());
      m_go_env_text = printed.output;
    }
  }

  Task<> build_pending() {
    const Lease slot = co_await m_services.build_slot();
    m_started = WallClock::now();
    m_work_folder = m_services.scratch_path("go");
    static_cast<void>(make_folders(m_work_folder));  // The go command reports its absence.
    std::vector<Pending*> all;
    all.reserve(m_pending.size());
    for (Pending& package : m_pending) {
      all.push_back(&package);
    }
    co_await try_short_build();
    std::erase_if(all, [](const Pending* package) { return package->built.is_open(); });
    // Listing the inputs beside the build costs no time, and `m_started` makes it as safe.
    TaskGroup steps;
    steps.start(take_inputs());
    if (std::ranges::any_of(m_pending, had_includes)) {
      co_await m_listed.wait();
    }
    if (!m_services.run_options().affected.value_or(Affected()).since.empty()) {
      co_await m_listed.wait();
      co_await drop_needless(all);
    }
    co_await write_harnesses();
    std::string remarks;
    const bool builds_together = m_services.purpose() != Purpose::fuzz || m_pending.size() == 1;
    if (!all.empty() && builds_together) {
      m_retries_failures = m_setup->measures_coverage();
      m_began_unlisted = !m_listed.is_open();
      remarks = co_await run_go_test(all);
    }
    co_await steps.join();
    if (must_build_again()) {
      std::ranges::for_each(all, [](Pending* package) { package->built = {}; });
      m_building_again.open();
      remarks = co_await run_go_test(all);
    }
    std::erase_if(all, [](const Pending* package) { return package->built.is_open(); });
    if (std::exchange(m_retries_failures, false) && !all.empty() && !m_services.is_stopping()) {
      co_await build_measuring_less(all);
    }
    for (Pending* package : all) {
      std::string message = remarks;
      // One bad package can make the go command give up on all of them.
      if (!package->built.is_open() && m_pending.size() > 1 &&
          (!m_module_is_broken || !builds_together) && !m_services.is_stopping()) {
        const std::vector<Pending*> alone{package};
        message = co_await run_go_test(alone);
      }
      if (!package->built.is_open()) {
        package->binary = fail("{}", message);
        package->built.open();
      }
    }
  }

  /// With several packages the go command is the faster, as they share what they import.
  Task<> try_short_build() {
    Pending& package = m_pending.front();
    const BuildRecord& last = package.order.last;
    if (m_pending.size() > 1 || last.recipe != m_recipe || has_suites(package.context->root()) ||
        !KeptBuild::decode(last.notes).facts.allows_short_build) {
      co_return;
    }
    m_short = std::make_unique<ShortBuild>(*package.context, folder_of(*package.context));
    if (m_short->has_script() &&
        m_services.run_options().affected.value_or(Affected()).since.empty()) {
      package.has_same_inputs = co_await take_earlier_inputs(package);
    }
    if (package.has_same_inputs == true && m_short->applies()) {
      Environment environment = m_setup->environment();
      environment["GOROOT"] = package.facts.goroot;
      if (auto binary = co_await m_short->repeat(m_work_folder, std::move(environment))) {
        package.binary = std::move(*binary);
        package.built.open();
        co_return;
      }
    }
    m_reader.emplace(m_setup->folder());
  }

  /// The go command's cache may have served code that was compiled from older includes.
  [[nodiscard]] bool must_build_again() const { return m_began_unlisted && !m_cache_flags.empty(); }

  /// Under -coverpkg, one broken package fails every test of the command, whatever those import.
  Task<> build_measuring_less(const std::vector<Pending*>& packages) {
    const Command command = m_setup->buildable_command();
    const Captured listed = co_await m_services.capture(command, Duration::zero());
    const auto measured = split_lines(listed.output);
    m_setup->measure_only({measured.begin(), measured.end()});
    std::vector<Pending*> sound;
    for (Pending* package : packages) {
      const std::string& name = package->context->project().label;
      if (std::ranges::count(measured, name) > 0) {
        sound.push_back(package);
        continue;
      }
      const std::vector<Pending*> alone{package};
      co_await run_go_test(alone);
      if (package->built.is_open() && package->binary && !package->binary->path.empty()) {
        package->context->warn(fmt::format(
            "{} has no coverage, as `go build -cover` fails there. Go refuses to measure a file "
            "that starts with a byte order mark: save it without one",
            name));
      }
    }
    if (!sound.empty()) {
      co_await run_go_test(sound);
    }
  }

  Task<> drop_needless(std::vector<Pending*>& packages) const {
    if (m_module_is_broken) {
      co_return;
    }
    for (Pending* package : std::vector(packages)) {
      package->is_needed = co_await package->order.is_needed(package->inputs);
      if (!package->is_needed) {
        std::erase(packages, package);
        package->built.open();
      }
    }
  }

  [[nodiscard]] Strings patterns_of(const std::vector<Pending*>& packages) const {
    Strings patterns;
    for (const Pending* package : packages) {
      patterns.push_back(pattern_of(*package->context));
    }
    return patterns;
  }

  /// Returns what to tell the packages that the go command did not mention.
  Task<std::string> run_go_test(const std::vector<Pending*>& packages) {
    if (!m_overlay) {
      co_return m_overlay.error().message;
    }
    const std::string moved_to = m_setup->output_folder(patterns_of(packages));
    std::vector<Pending*> moving;
    BuildLog log(
        [&](const std::string& import_path, Result<BuiltBinary> binary) {
          for (Pending* package : packages) {
            if ((binary || !m_retries_failures) &&
                (packages.size() == 1 || package->context->project().label == import_path)) {
              package->binary = std::move(binary);
              if (moved_to.empty()) {
                package->built.open();
              } else {
                moving.push_back(package);
              }
              return;
            }
          }
        },
        m_reader ? &*m_reader : nullptr);
    Strings flags = *m_overlay;
    append(flags, m_reader ? Strings{"-x"} : Strings());
    append(flags, m_cache_flags);
    const Command command = m_setup->build_command(patterns_of(packages), m_work_folder, flags,
                                                   m_services.parallelism());
    OutputSinks sinks{.output = [&](std::string_view bytes) { log.feed(bytes); }};
    Captured outcome;
    outcome.exit = co_await m_services.run_tool(command, std::move(sinks));
    for (Pending* package : moving) {
      if (package->binary && !package->binary->path.empty()) {
        package->binary->path = join_path(moved_to, name_of(package->binary->path));
      }
      package->built.open();
    }
    co_return log.remarks().empty() ? outcome.failure("go test") : log.remarks();
  }

  /// All of this comes before any test starts, as tests may write into the folders.
  Task<> take_inputs() {
    std::vector<Pending*> unlisted;
    for (Pending& package : m_pending) {
      if (!package.has_same_inputs) {
        package.has_same_inputs = co_await take_earlier_inputs(package);
      }
      if (!*package.has_same_inputs) {
        unlisted.push_back(&package);
      }
    }
    if (!unlisted.empty()) {
      co_await list_inputs(unlisted);
    }
    m_listed.open();
  }

  Task<> fingerprint(Pending& package, std::vector<Input> inputs, const InputRecord& earlier) {
    package.inputs = co_await m_services.fingerprint(std::move(inputs), m_started, earlier);
    co_await offload([&] {
      package.facts.shape = m_shapes.of(package.inputs);
      if (m_short) {
        m_short->read_sources(package.inputs,
                              Hasher().add(m_recipe).add(package.facts.shape).value());
      }
    });
  }

  /// Returns whether the last build's list of inputs still holds.
  Task<bool> take_earlier_inputs(Pending& package) {
    const BuildRecord& last = package.order.last;
    const PackageFacts facts = KeptBuild::decode(last.notes).facts;
    if (last.recipe != m_recipe || facts.shape == k_no_hash || !facts.is_reusable) {
      co_return false;
    }
    std::vector<Input> inputs;
    std::ranges::transform(last.inputs.inputs, std::back_inserter(inputs), &HashedInput::input);
    package.facts = facts;
    co_await fingerprint(package, std::move(inputs), last.inputs);
    co_return package.facts.shape == facts.shape;
  }

  /// If the go command fails here, so does the build, and that says why.
  Task<> list_inputs(const std::vector<Pending*>& packages) {
    TaskGroup queries;
    queries.start(read_go_env());
    const Command command = m_setup->list_command(patterns_of(packages));
    const Captured listed = co_await m_services.capture(command, Duration::zero());
    co_await queries.join();
    const auto go_env = Json::parse(m_go_env_text);
    std::optional<PackageGraph> parsed;
    if (listed.ok()) {
      co_await offload([&] {
        parsed = PackageGraph::parse(
            listed.output, compiler_flags(go_env.value_or(Json()), m_setup->environment()));
      });
    }
    m_module_is_broken = !parsed;
    const PackageGraph graph = std::move(parsed).value_or(PackageGraph());
    const auto common = go_env ? m_setup->inputs(*go_env) : std::vector<Input>();
    std::map<std::string, Hash> included;
    for (Pending* package : packages) {
      const std::string folder = folder_of(*package->context);
      const auto includes = graph.includes(folder);
      for (const auto& [path, files] : includes) {
        const InputRecord state =
            co_await m_services.fingerprint(files, WallTime::max(), package->order.last.inputs);
        included[path] = state.digest();
      }
      package->can_include = graph.can_include(folder);
      package->is_newly_listed = true;
      package->facts = {.goroot = go_env ? (*go_env)["GOROOT"].text() : "",
                        .ignored_files = graph.ignored_files(folder),
                        .is_reusable = graph.knows_all_inputs(folder) && go_env &&
                                       m_setup->can_reuse_builds(*go_env),
                        .has_includes = !includes.empty()};
      package->facts.allows_short_build = package->facts.is_reusable && !package->can_include &&
                                          !graph.is_imported_back(folder) &&
                                          m_setup->allows_short_builds(*go_env);
      auto inputs = graph.test_inputs(folder);
      inputs.insert(inputs.end(), common.begin(), common.end());
      co_await fingerprint(*package, std::move(inputs), package->order.last.inputs);
    }
    m_cache_flags = m_setup->cache_flags(included, go_env.value_or(Json()));
  }

  Task<> deliver_when_built(Pending& package) {
    ProjectContext& context = *package.context;
    co_await m_listed.wait();
    if (must_build_again()) {
      co_await m_building_again.wait();
    }
    co_await package.built.wait();
    co_await m_services.recheck(package.inputs);
    package.shown.reset();
    if (m_services.is_stopping() || !package.is_needed) {
      co_return;
    }
    KeptBuild build{.facts = package.facts, .harness = package.suites->identity()};
    if (!package.binary && is_left_out(folder_of(context), build.facts.ignored_files)) {
      package.binary = BuiltBinary();
    }
    if (!package.inputs.is_known() || package.can_include ||
        (package.is_newly_listed && !package.binary)) {
      build.facts.shape = k_no_hash;
    }
    std::string binary;
    build.needs_no_binary = package.binary && package.binary->path.empty();
    if (package.binary && !build.needs_no_binary) {
      binary = join_path(m_work_folder, package.binary->path);
      build.flags = package.binary->flags;
      co_await offload([&] {
        build.nests_tests = can_nest_tests(binary);
        if (build.facts.is_reusable) {
          build.keep(binary, context.state_folder());
        }
        if (m_short && build.facts.allows_short_build && build.facts.shape != k_no_hash) {
          keep_script(package);
        }
      });
    }
    const auto program = program_of(context, build, binary, package.suites);
    if (!package.binary) {
      program->problem = build_failure(package.binary.error().message);
    }
    package.order.deliver({.record = {std::move(package.inputs), m_recipe, build.encode()},
                           .programs = {program},
                           .reads_anything = !build.facts.is_reusable,
                           .why_absent = why_absent});
  }

  void keep_script(const Pending& package) {
    const std::string work = join_path(m_work_folder, split(package.binary->path, '/').front());
    if (auto script =
            m_reader ? m_reader->script(package.context->project().label, work) : std::nullopt) {
      m_short->record(std::move(*script), *package.binary, work);
    }
    m_short->keep();
  }

  [[nodiscard]] Problem build_failure(const std::string& message) const {
    TestResult result = TestResult::errored(Reason::build, excerpt_of(message, k_max_message));
    result.location = place_of_build_error(message, m_setup->folder(), m_services.root());
    return result;
  }

  RunServices& m_services;
  /// The coverage of packages that have no tests is recorded with this one.
  ProjectContext& m_first;
  std::shared_ptr<ModuleSetup> m_setup;
  ImportShapes m_shapes;
  Hash m_recipe;
  std::deque<Pending> m_pending;
  std::string m_work_folder;
  Result<Strings> m_overlay;
  WallTime m_started;
  std::string m_go_env_text;
  bool m_module_is_broken = false;
  bool m_retries_failures = false;
  Latch m_listed;
  Strings m_cache_flags;
  bool m_began_unlisted = false;
  Latch m_building_again;
  std::set<std::string> m_warnings;
  std::unique_ptr<ShortBuild> m_short;
  /// Is there when the go command is to print its calls.
  std::optional<ScriptReader> m_reader;
};

}  // namespace

Task<Result<std::unique_ptr<Builder>>> make_module_builder(ProjectContext& first) {
  RunServices& services = first.services();
  // The engine has checked the toolchain. If it has gone since, starting it will say so.
  ModuleSetup setup(find_toolchain(services.environment()).value_or(Toolchain{"go"}),
                    join_path(services.root(), first.project().manifest), services.environment(),
                    first.settings(), services.run_options());
  if (first.records_coverage()) {
    setup.measure_coverage();
  }
  if (services.purpose() == Purpose::fuzz) {
    setup.instrument_for_fuzzing();
  }
  Result<> usable = setup.check_flags();
  if (const auto& debugging = services.run_options().debugging; debugging && usable) {
    usable = find_delve(services.environment(), *debugging)
                 .map([&](std::shared_ptr<const Debugger> delve) {
                   setup.debug_with(std::move(delve));
                 });
  }
  if (!usable) {
    co_return fail(usable.error());
  }
  auto builder = std::make_unique<ModuleBuilder>(first, std::move(setup));
  co_await builder->identify_toolchain();
  co_return std::move(builder);
}

}  // namespace assay::go
