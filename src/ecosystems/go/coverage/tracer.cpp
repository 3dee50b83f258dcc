#include "ecosystems/go/coverage/tracer.hpp"

#include <set>
#include <unordered_set>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/coverage/test_log.hpp"
#include "ecosystems/go/run/output_decoder.hpp"
#include "ecosystems/go/scan/names.hpp"

namespace assay::go {
namespace {

constexpr Duration k_empty_run_limit = std::chrono::minutes(10);

/// The tests of each top-level function, in their order.
std::vector<Nodes> by_function(const Nodes& tests) {
  std::vector<Nodes> shares;
  for (const Node* test : tests) {
    if (shares.empty() || &function_of(*shares.back().front()) != &function_of(*test)) {
      shares.emplace_back();
    }
    shares.back().push_back(test);
  }
  return shares;
}

/// Reads a file and removes it.
std::string take_file(const std::string& path) {
  std::string text = read_file(path).value_or("");
  remove_all(path);
  return text;
}

/// Keeps only the hits that none of the `others` has.
void subtract(ProcessTrace& trace, const std::vector<ProcessTrace>& others) {
  using Place = std::tuple<std::string_view, Region::Type, Position>;
  std::set<Place> reached;
  for (const ProcessTrace& other : others) {
    if (!other.coverage) {
      continue;
    }
    for (const auto& [file, regions] : *other.coverage) {
      for (const Region& region : regions) {
        if (region.count > 0) {
          reached.emplace(file, region.type, region.start);
        }
      }
    }
  }
  if (trace.coverage) {
    for (FileCoverage& each : *trace.coverage) {
      std::erase_if(each.regions, [&](const Region& region) {
        return reached.contains({each.file, region.type, region.start});
      });
    }
  }
}

/// Whether a process of one function has ended it as the run did.
bool ends_alike(const Captured& alone, const Node& function) {
  std::optional<Verdict> verdict;
  OutputDecoder decoder([&](const Event& event) {
    verdict = event.type == Event::Type::ended && event.test == 0 ? event.verdict : verdict;
  });
  decoder.feed(alone.output);
  const Verdict usual = function.last.value_or(LastResult()).verdict;
  return verdict ? verdict == usual : alone.ok() != is_bad(usual);
}

}  // namespace

bool any_test_file_has(const ProjectContext& context, std::string_view text) {
  return std::ranges::any_of(context.project().sources, [&](const std::string& source) {
    return contains(read_file(join_path(context.services().root(), source)).value_or(""), text);
  });
}

Tracer::Tracer(ProjectContext& context, const TestBinary& binary)
    : m_context(context), m_services(context.services()), m_binary(binary) {
  if (context.records_coverage()) {
    m_reader.emplace(m_services.root(), binary.setup->modules());
  }
}

Tracer::Outputs Tracer::prepare(Command& command) {
  Outputs outputs;
  if (!m_services.run_options().debugging) {
    outputs.log = m_services.scratch_path("test.log");
  }
  if (m_reader || m_binary.flags.counts_coverage) {
    outputs.counters = m_services.scratch_path("counters");
    static_cast<void>(make_folders(outputs.counters));  // The binary reports its absence.
  }
  if (m_reader && !m_blocks) {
    outputs.profile = m_services.scratch_path("cover.out");
  }
  direct(command, outputs);
  return outputs;
}

void Tracer::direct(Command& command, const Outputs& outputs) {
  for (const auto& [flag, path] : {std::pair{"-test.testlogfile=", &outputs.log},
                                   {"-test.gocoverdir=", &outputs.counters},
                                   {"-test.coverprofile=", &outputs.profile}}) {
    if (!path->empty()) {
      command.arguments.insert(command.arguments.begin() + 1, flag + *path);
    }
  }
  // As under `go test`, a child that runs the same binary adds its counters to the profile.
  if (!outputs.counters.empty()) {
    command.environment["GOCOVERDIR"] = outputs.counters;
  }
}

Tracer::Outputs Tracer::prepare_gotest(Command& command) {
  if (!m_reader) {
    return {};
  }
  Outputs outputs{.profile = m_services.scratch_path("cover.out")};
  Strings flags = m_binary.setup->cover_flags();
  flags.push_back("-coverprofile=" + outputs.profile);
  command.arguments.insert(std::ranges::find(command.arguments, "-args"), flags.begin(),
                           flags.end());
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

Task<> Tracer::take_profile(std::string path, ProcessTrace& trace) {
  std::string profile;
  co_await offload([&] { profile = take_file(path); });
  co_await read_profile(std::move(profile), trace);
}

Task<> Tracer::read_profile(std::string profile, ProcessTrace& trace) {
  const auto own_turn = std::make_shared<Latch>();
  if (const auto turn_before = std::exchange(m_reader_is_free, own_turn)) {
    co_await turn_before->wait();
  }
  Result<std::vector<FileCoverage>> coverage;
  co_await offload([&] {
    if (m_reader) {
      coverage = m_reader->read(profile);
    }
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

Task<ProcessTrace> Tracer::trace_of(Outputs outputs, Nodes tests) {
  ProcessTrace trace{.tests = std::move(tests), .is_per_test = true};
  bool has_run = true;
  const bool wants_blocks = m_reader && m_context.records_per_test() && !m_blocks;
  std::optional<BlockTable> blocks;
  std::string profile;
  co_await offload([&] {
    const Result<std::string> log = read_file(outputs.log);
    has_run = log.has_value();
    read_log(log.value_or(""), trace);
    if (wants_blocks) {
      blocks = BlockTable::found_in(outputs.counters);
    }
    if (!outputs.profile.empty()) {
      profile = take_file(outputs.profile);
    } else if (m_blocks) {
      profile = m_blocks->profile_from(outputs.counters);
    }
    if (!outputs.counters.empty()) {
      remove_all(outputs.counters);
    }
  });
  m_has_declined = m_has_declined || !has_run;
  if (m_reader && has_run) {
    co_await read_profile(std::move(profile), trace);
  }
  // The first profile tells what was not reached, which counters cannot.
  if (trace.coverage && !m_blocks) {
    m_blocks = std::move(blocks);
  }
  co_return trace;
}

void Tracer::record(ProcessTrace trace) {
  if (trace.coverage) {
    m_recorded.insert(m_recorded.end(), trace.tests.begin(), trace.tests.end());
  }
  m_context.record(std::move(trace));
}

Task<> Tracer::take(Outputs outputs, const Batch& batch) {
  if (outputs.log.empty()) {
    co_return;
  }
  ProcessTrace trace = co_await trace_of(outputs, batch.tests);
  const bool is_suite = function_of(*batch.tests.front()).parent->parent != nullptr;
  if (!m_context.records_per_test() || !trace.coverage || is_suite ||
      by_function(batch.tests).size() == 1) {
    record(std::move(trace));
    co_return;
  }
  // For now it only tells which statements there are.
  m_shared.push_back(trace);
  for (FileCoverage& file : *trace.coverage) {
    std::ranges::for_each(file.regions, [](Region& region) { region.count = 0; });
  }
  trace.counts = trace.starts_programs = false;
  m_context.record(std::move(trace));
}

Task<> Tracer::take_from_gotest(Outputs outputs, const Batch& batch) {
  if (!outputs.profile.empty()) {
    // Shared fixtures run in a program of their own.
    ProcessTrace trace{.tests = batch.tests, .is_per_test = true, .starts_programs = true};
    co_await take_profile(outputs.profile, trace);
    m_context.record(std::move(trace));
  }
}

// In a shared process, caches and `sync.Once` would hide from one test's coverage what another has
// run for it.
Task<> Tracer::record_each(Nodes tests, std::function<Command(const Nodes&)> command_for,
                           Duration limit) {
  const std::unordered_set<const Node*> done(m_recorded.begin(), m_recorded.end());
  std::erase_if(tests, [&](const Node* test) {
    const auto& last = function_of(*test).last;
    return done.contains(test) || !last || last->verdict == Verdict::errored;
  });
  if (tests.empty() || m_has_declined) {
    co_return;
  }
  const Lease shown = m_context.show("recording each test");
  const Lease slot = co_await m_services.build_slot();
  const Lease observed = co_await m_context.observe();
  std::vector<ProcessTrace> traces;
  for (const Nodes& own : by_function(tests)) {
    Command command = command_for(own);
    const Outputs outputs = prepare(command);
    const Captured alone = co_await m_services.capture(command, limit);
    if (m_services.is_stopping()) {
      co_return;
    }
    if (const Node& function = function_of(*own.front()); !ends_alike(alone, function)) {
      m_context.warn(fmt::format(
          "{} ends differently when it runs alone, so the tests of {} are not told apart, and are "
          "never selected by function",
          function.label, m_context.project().label));
      traces = std::exchange(m_shared, {});
      traces.push_back({.tests = own, .coverage = std::vector<FileCoverage>(), .counts = false});
      std::ranges::for_each(traces, [](ProcessTrace& trace) { trace.is_per_test = false; });
      break;
    }
    ProcessTrace trace = co_await trace_of(outputs, own);
    traces.push_back(std::move(trace));
  }
  // What the tests reach only together counts for each of them.
  for (ProcessTrace& shared : m_shared) {
    subtract(shared, traces);
    shared.starts_programs = false;
    m_context.record(std::move(shared));
  }
  for (ProcessTrace& trace : traces) {
    record(std::move(trace));
  }
}

// With no test to run, a process still tells where an edited file's statements now are. And a
// profile is written when `m.Run` returns, so it lacks the rest of TestMain, on which each verdict
// depends too. A process that only lists its tests writes its counters at its exit instead.
Task<> Tracer::finish() {
  if (!m_reader || m_has_declined || m_services.is_stopping()) {
    co_return;
  }
  bool has_tear_down = false;
  // The test log covers only `m.Run`, so it misses the programs that TestMain starts.
  bool may_start_programs = false;
  co_await offload([&] {
    has_tear_down = m_context.records_per_test() && !m_recorded.empty() &&
                    any_test_file_has(m_context, "func TestMain(");
    may_start_programs = has_tear_down && any_test_file_has(m_context, R"("os/exec")");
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
    Command step = m_binary.command;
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
    co_await take_profile(profile, trace);
  }
  m_context.record(std::move(trace));
}

}  // namespace assay::go
