#include "ecosystems/go/coverage/tracer.hpp"

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/coverage/test_log.hpp"

namespace assay::go {
namespace {

constexpr Duration k_empty_run_limit = std::chrono::minutes(10);

/// The folders with Go files that `./...` covers, each with whether it has tests.
void find_packages(const std::string& folder, std::map<std::string, bool>& packages) {
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join_path(folder, entry.name);
    if (entry.name.starts_with('.') || entry.name.starts_with('_')) {
      continue;
    }
    if (entry.name.ends_with(".go")) {
      packages[folder] |= entry.name.ends_with("_test.go");
    } else if (entry.type == FileType::folder &&
               !is_one_of(entry.name, {"testdata", "vendor", "node_modules"})) {
      find_packages(path, packages);
    }
  }
}

}  // namespace

Tracer::Tracer(RunServices& services, ProjectContext& context, const ModuleSetup& setup)
    : m_services(services), m_context(context), m_setup(setup) {
  if (records_coverage()) {
    m_reader.emplace(services.root(), setup.modules());
  }
}

Tracer::Outputs Tracer::prepare(Command& command) {
  if (m_services.run_options().debugging) {
    return {};
  }
  Outputs outputs{.log = m_services.scratch_path("test.log")};
  Strings flags{"-test.testlogfile=" + outputs.log};
  if (records_coverage()) {
    outputs.profile = m_services.scratch_path("cover.out");
    flags.push_back("-test.coverprofile=" + outputs.profile);
  }
  command.arguments.insert(command.arguments.begin() + 1, flags.begin(), flags.end());
  return outputs;
}

void Tracer::read_log(std::string_view log, ProcessTrace& trace) const {
  const std::string folder = join_path(m_services.root(), m_context.project().name.folder);
  const TestLog found = read_test_log(log, folder);
  for (const auto& [path, is_open] : found.paths) {
    if (is_open || !is_folder(path)) {
      trace.reads.push_back(path);
    }
    trace.starts_programs = trace.starts_programs || (is_open && is_program(path));
  }
  trace.variables.assign(found.variables.begin(), found.variables.end());
}

Task<> Tracer::read_profile(std::string path, ProcessTrace& trace) {
  const auto own_turn = std::make_shared<Latch>();
  if (const auto turn_before = std::exchange(m_reader_is_free, own_turn)) {
    co_await turn_before->wait();
  }
  Result<std::vector<FileCoverage>> coverage;
  co_await offload([&] {
    if (m_reader) {
      coverage = m_reader->read(read_file(path).value_or(""));
    }
    remove_all(path);
  });
  own_turn->open();
  if (coverage) {
    trace.coverage = std::move(*coverage);
  } else if (!m_services.is_stopping()) {
    m_context.warn(fmt::format(
        "a test process of {} adds no coverage, as {}: see that the disk is not full and that "
        "TestMain calls m.Run",
        m_context.project().label, coverage.error().message));
  }
}

Task<> Tracer::take(Outputs outputs, const Batch& batch) {
  if (outputs.log.empty()) {
    co_return;
  }
  ProcessTrace trace{.tests = batch.tests, .is_per_test = true};
  if (batch.everything && !records_coverage()) {
    trace.tests = {batch.tests.front()->parent};
  }
  co_await offload([&] { read_log(read_file(outputs.log).value_or(""), trace); });
  if (records_coverage()) {
    co_await read_profile(outputs.profile, trace);
    if (trace.coverage) {
      m_recorded.insert(m_recorded.end(), batch.tests.begin(), batch.tests.end());
    }
  }
  m_context.record(std::move(trace));
}

bool Tracer::any_test_file_has(std::string_view text) const {
  return std::ranges::any_of(m_context.project().sources, [&](const std::string& source) {
    return contains(read_file(join_path(m_services.root(), source)).value_or(""), text);
  });
}

// With no test to run, a process still tells where an edited file's statements now are. And a
// profile is written when `m.Run` returns, so it lacks the rest of TestMain, on which each verdict
// depends too. A process that only lists its tests writes its counters at its exit instead.
Task<> Tracer::finish(Command command) {
  if (!records_coverage() || m_services.is_stopping()) {
    co_return;
  }
  bool has_tear_down = false;
  // The test log covers only `m.Run`, so it misses the programs that TestMain starts.
  bool may_start_programs = false;
  co_await offload([&] {
    has_tear_down = !m_recorded.empty() && any_test_file_has("func TestMain(");
    may_start_programs = has_tear_down && any_test_file_has(R"("os/exec")");
  });
  if (!m_recorded.empty() && !has_tear_down) {
    co_return;
  }
  const std::string counters = m_services.scratch_path("counters");
  static_cast<void>(make_folders(counters));  // The binary reports its absence.
  const std::string profile = m_services.scratch_path("cover.out");
  std::vector<Strings> steps{
      {"-test.run=^$", "-test.gocoverdir=" + counters, "-test.coverprofile=" + profile}};
  if (has_tear_down) {
    steps.insert(steps.begin(), {"-test.list=^$"});
  }
  bool is_complete = true;
  for (const Strings& flags : steps) {
    Command step = command;
    step.arguments.insert(step.arguments.begin() + 1, flags.begin(), flags.end());
    step.environment["GOCOVERDIR"] = counters;
    const Captured ended = co_await m_services.capture(step, k_empty_run_limit);
    is_complete = is_complete && ended.ok();
  }
  ProcessTrace trace{.tests = m_recorded,
                     .coverage = std::vector<FileCoverage>(),
                     .is_per_test = true,
                     .counts = false,
                     .starts_programs = may_start_programs || !is_complete};
  if (is_complete) {
    co_await read_profile(profile, trace);
  }
  m_context.record(std::move(trace));
}

Task<> measure_untested(RunServices& services, ProjectContext& context, const ModuleSetup& setup) {
  std::map<std::string, bool> packages;
  co_await offload([&] { find_packages(setup.folder(), packages); });
  if (std::ranges::all_of(packages, [](const auto& package) { return package.second; })) {
    co_return;
  }
  const Lease slot = co_await services.build_slot();
  const Command query = setup.untested_command();
  const Captured listed = co_await services.capture(query, Duration::zero());
  const auto lines = split_lines(listed.output);
  Strings untested(lines.begin(), lines.end());
  std::erase(untested, "");
  if (untested.empty()) {
    co_return;
  }
  const std::string profile = services.scratch_path("cover.out");
  const Command command = setup.zero_profile_command(untested, profile);
  const Captured ended = co_await services.capture(command, Duration::zero());
  Result<std::vector<FileCoverage>> coverage;
  co_await offload([&] {
    coverage =
        ProfileReader(services.root(), setup.modules()).read(read_file(profile).value_or(""));
  });
  if (!ended.ok() && !services.is_stopping()) {
    context.warn(
        fmt::format("the coverage leaves out packages that have no tests and do not build:\n{}",
                    excerpt_of(trim(ended.errors), k_max_message)));
  }
  if (coverage) {
    context.record({.coverage = std::move(*coverage)});
  }
}

}  // namespace assay::go
