#include "ecosystems/cmake/frameworks/benchmark/framework.hpp"

#include <algorithm>
#include <deque>
#include <set>

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/benchmark_program.hpp"
#include "ecosystems/cmake/frameworks/benchmark/report.hpp"
#include "ecosystems/cmake/frameworks/benchmark/scanner.hpp"
#include "ecosystems/cmake/project/script.hpp"

namespace assay::cmake {
namespace {

/// Names come joined, so only the source tells where that of a family ends.
std::vector<ListedNode> families_in(std::string_view printed,
                                    const std::set<std::string>& declared) {
  std::vector<ListedNode> families;
  std::set<std::string_view> seen;
  for (const std::string_view name : split_lines(printed)) {
    if (trim(name).empty() || !seen.insert(name).second) {
      continue;
    }
    std::size_t end = name.size();
    while (end != std::string_view::npos && end > 0 &&
           !declared.contains(std::string(name.substr(0, end)))) {
      end = name.find_last_of("/<", end - 1);
    }
    const std::string key(end == 0 ? name : name.substr(0, end));
    auto family =
        std::ranges::find(families, key, [](const ListedNode& each) { return each.report.key; });
    if (family == families.end()) {
      family = families.insert(family, {{.key = key, .kind = Kind::bench}});
    }
    std::optional<std::vector<ListedNode>>& known = family->children;
    std::vector<ListedNode>& members = known ? *known : known.emplace();
    std::string_view rest = name.substr(key.size());
    consume(rest, "/");
    NodeInfo& report = rest.empty() ? family->report : members.emplace_back().report;
    report = {.key = rest.empty() ? key : std::string(rest),
              .kind = Kind::bench,
              .handle = std::string(name)};
  }
  return families;
}

/// The library takes POSIX's extended expressions, in which other escapes are errors.
std::string benchmark_filter(std::string_view name) {
  return "--benchmark_filter=^" + with_backslashes(name, R"(.[\()*+?{|^$)") + "$";
}

/// Takes one sample of each of a family's benchmarks. The nodes that have a handle are the
/// program's, and each gets a process.
class FamilyRun final : public Decoder {
 public:
  FamilyRun(const Batch& batch, RunServices& services, EventSink& events)
      : m_command(batch.command),
        m_family(top_level_test(*batch.tests.front())),
        m_services(services),
        m_events(events) {
    const bool is_whole = batch.tests.front() == &m_family;
    const Nodes members =
        is_whole ? Nodes(m_family.children.begin(), m_family.children.end()) : batch.tests;
    std::ranges::copy_if(members, std::back_inserter(m_queue), [&](const Node* member) {
      return std::ranges::count(batch.fatal, member) == 0;
    });
    if (is_whole && !m_family.handle.empty()) {
      m_queue.push_back(&m_family);
    }
    events.emit(event::Started{events.ref_of(m_family)});
  }

  /// The next process, or the end.
  Conclusion go_on() {
    if (m_queue.empty()) {
      if (m_current != &m_family) {
        m_events.emit(event::Ended{m_events.ref_of(m_family), {.verdict = Verdict::passed}});
      }
      return Finished{};
    }
    m_current = m_queue.front();
    m_queue.pop_front();
    m_ref = m_events.ref_of(*m_current);
    if (m_current != &m_family) {
      m_events.emit(event::Started{m_ref});
    }
    m_report_file = m_services.scratch_path("benchmark.json");
    Command command = m_command;
    append(command.arguments, {benchmark_filter(m_current->handle),
                               "--benchmark_out=" + m_report_file, "--benchmark_out_format=json"});
    return Continued{std::move(command)};
  }

  void feed(std::string_view bytes) override { m_events.emit(event::Output{m_ref, bytes}); }

  Conclusion finish(const Exit& exit) override {
    const Node& benchmark = *m_current;
    BenchmarkReport report =
        read_benchmark_report(read_file(m_report_file).value_or(""), benchmark.handle);
    if (!exit.ok() && report.verdict != Verdict::failed) {
      return Vanished{};
    }
    TestResult result{.verdict = report.verdict,
                      .reason = report.verdict == Verdict::errored ? Reason::not_run : Reason::none,
                      .message = std::move(report.message)};
    if (result.verdict == Verdict::passed) {
      Measurement measurement{.package = benchmark.root().label + "/" + m_family.parent->label,
                              .name = benchmark.handle,
                              .samples = {std::move(report.sample)}};
      result.measurement = std::make_shared<const Measurement>(std::move(measurement));
    }
    m_events.emit(event::Ended{m_ref, std::move(result)});
    return go_on();
  }

 private:
  Command m_command;
  const Node& m_family;
  RunServices& m_services;
  EventSink& m_events;
  std::deque<const Node*> m_queue;
  const Node* m_current = nullptr;
  TestRef m_ref = TestRef::none;
  std::string m_report_file;
};

class BenchmarkDriver final : public SimpleDriver {
 public:
  BenchmarkDriver(const Program& program, ProjectContext& context)
      : m_program(program), m_context(context) {}

  ListingStep list() override {
    std::set<std::string> declared;
    for_each_node(m_context.root(), [&](const Node& node) {
      if (node.kind == Kind::bench && node.declaration != nullptr) {
        declared.insert(node.key);
      }
    });
    Command command = m_program.command;
    command.arguments.emplace_back("--benchmark_list_tests=true");
    return CommandQuery{std::move(command), k_listing_limit,
                        std::bind_front(read_listing, std::move(declared))};
  }

  Task<Plan> plan(Nodes tests, Nodes passed_over) override {
    if (!tests.empty() && !m_context.services().run_options().bench.profile.empty()) {
      co_return Plan{
          .problem = Refusal{"Google Benchmark writes no profiles: run its programs under perf"}};
    }
    co_return co_await SimpleDriver::plan(std::move(tests), std::move(passed_over));
  }

  [[nodiscard]] Traits traits() const override {
    return {.failure_exit = Traits::FailureExit::unrelated};
  }

  Result<Launch> launch(const Batch& batch, EventSink& events) override {
    const auto run = std::make_shared<FamilyRun>(batch, m_context.services(), events);
    Conclusion first = run->go_on();
    if (auto* next = std::get_if<Continued>(&first)) {
      return ProcessLaunch{std::move(next->command), run};
    }
    return fail("each of its benchmarks ends its process");
  }

 private:
  static ListingStep read_listing(const std::set<std::string>& declared, const Captured& listed) {
    if (!listed.ok()) {
      return Listing{
          .problem = TestResult::errored(
              Reason::crash,
              fmt::format("{} instead of listing its benchmarks\n{}", listed.failure("the program"),
                          excerpt_of(trim(listed.errors), k_max_message)))};
    }
    // A program with tests of its own may run those, whatever it is told.
    return Listing{
        families_in(contains(listed.output, "[==========]") ? "" : listed.output, declared)};
  }

  const Program& m_program;
  ProjectContext& m_context;
};

class GoogleBenchmark final : public Framework {
 public:
  void scan(FileScan& found, std::string_view text, syntax::Memory* /*memory*/) const override {
    if (name_of(found.file) != k_list_file) {
      std::ranges::move(scan_benchmarks(text), std::back_inserter(found.declarations));
    }
  }

  [[nodiscard]] std::shared_ptr<Driver> open(const Program& program,
                                             ProjectContext& context) const override {
    if (dynamic_cast<const BuiltBenchmarks*>(&program) == nullptr) {
      return nullptr;
    }
    return std::make_shared<BenchmarkDriver>(program, context);
  }
};

}  // namespace

std::shared_ptr<const Framework> make_benchmark_framework() {
  return std::make_shared<GoogleBenchmark>();
}

}  // namespace assay::cmake
