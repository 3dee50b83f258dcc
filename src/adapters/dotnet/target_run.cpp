#include "adapters/dotnet/target_run.hpp"

#include <algorithm>

#include "adapters/dotnet/assembly_runner.hpp"
#include "adapters/dotnet/coverlet.hpp"
#include "adapters/dotnet/driver_choice.hpp"
#include "adapters/dotnet/layout.hpp"
#include "base/loop.hpp"
#include "base/paths.hpp"
#include "base/unicode.hpp"

namespace assay::dotnet {
namespace {

constexpr std::string_view k_default_debugger = "coreclr";
constexpr Duration k_least_discovery_limit = std::chrono::minutes(2);

}  // namespace

TargetRun::TargetRun(Host& host, Job& job, const Installation& installation, Target target,
                     Hash build)
    : m_host(host),
      m_job(job),
      m_assembly{.report = std::move(target.report),
                 .build = build,
                 .dotnet = installation.program,
                 .environment = installation.environment,
                 .root = host.root(),
                 .declared = DeclaredMethods(job.root())},
      m_failure(std::move(target.failure)) {}

Result<> TargetRun::load_settings() {
  auto file = m_job.settings().get<std::string>("run_settings");
  file = file.empty() ? m_assembly.report.run_settings : join_path(m_host.root(), file);
  if (const std::string nearest = nearest_file(m_assembly.report.project, ".runsettings");
      file.empty() && is_within(nearest, m_host.root())) {
    file = nearest;
  }
  return load_run_settings(file, m_host.scratch_path("results")).map([&](RunSettings settings) {
    m_assembly.run_settings = std::move(settings);
  });
}

std::string TargetRun::catalog_file() const {
  return join_path(m_job.state_folder(), "cases-" + percent_encoded(framework()));
}

std::string TargetRun::catalog_key() const {
  return to_hex(m_assembly.build) + "\n";
}

Task<> TargetRun::prepare() {
  if (m_failure) {
    co_return;
  }
  Result<std::unique_ptr<Driver>> driver = load_settings().map([] { return nullptr; });
  if (driver) {
    driver = co_await choose_driver(m_host, m_job, m_assembly);
  }
  if (!driver) {
    m_failure = TestResult::errored(Reason::build, driver.error().message);
    m_is_refused = true;
    co_return;
  }
  m_driver = std::move(*driver);
  if (!m_driver) {
    co_return;
  }
  if (m_driver->has_fixed_cases() && m_assembly.build != k_no_hash && !m_job.only_discovers()) {
    const std::string kept = read_file(catalog_file()).value_or("");
    std::string_view bytes = kept;
    if (auto cases = consume(bytes, catalog_key()) ? decode_cases(bytes) : std::nullopt) {
      m_catalog = std::make_unique<Catalog>(std::move(*cases));
      co_return;
    }
  }
  co_await discover();
}

bool TargetRun::needs_fresh_catalog(const Nodes& selected) const {
  // A whole run finds new rows by itself.
  if (!m_catalog || m_is_catalog_fresh || selected.size() == m_catalog->size()) {
    return false;
  }
  std::unordered_map<const Catalog::Entry*, std::size_t> rows;
  return std::ranges::any_of(selected, [&](const Node* test) {
    const Catalog::Entry* entry = m_catalog->find(*test);
    return entry != nullptr && entry->is_computed &&
           ++rows[entry->parent] == entry->parent->children.size();
  });
}

Task<> TargetRun::discover() {
  const Lease slot = co_await m_host.build_slot();
  const Lease shown = m_job.show("listing");
  std::vector<TestCase> cases;
  const std::function<Task<Result<>>(Session&)> ask = [&](Session& session) -> Task<Result<>> {
    Result<std::vector<TestCase>> found = co_await m_driver->discover(session);
    co_return std::move(found).map([&](std::vector<TestCase> all) { cases = std::move(all); });
  };
  const Duration limit =
      std::max(m_host.run_options().timeout.value_or(Duration()), k_least_discovery_limit);
  const auto recipe = m_driver->recipe({.lists = true});
  const Result<> answered = co_await m_host.consult(recipe, limit, ask);
  m_catalog.reset();
  if (!answered) {
    m_failure =
        TestResult::errored(Reason::crash, excerpt_of(answered.error().message, k_max_message));
    co_return;
  }
  if (cases.empty()) {
    m_job.warn(fmt::format("{} has no tests for {}", m_job.project().manifest, framework()));
  } else if (m_driver->has_fixed_cases() && make_folders(m_job.state_folder())) {
    // Without the file, the next run only takes longer.
    static_cast<void>(write_file(catalog_file(), catalog_key() + encode(cases)));
  }
  m_catalog = std::make_unique<Catalog>(std::move(cases));
  m_is_catalog_fresh = true;
}

void TargetRun::warn_of_no_coverage(const Error& why) {
  if (!m_host.is_stopping()) {
    m_job.warn(fmt::format("{} has no coverage, as {}", m_job.project().manifest, why.message));
  }
}

Task<> TargetRun::record_coverage(Nodes tests) {
  Result<std::vector<FileCoverage>> coverage;
  co_await offload([&] { coverage = read_reports(m_assembly.coverage_folder, m_host.root()); });
  if (!coverage) {
    warn_of_no_coverage(coverage.error());
    co_return;
  }
  std::erase_if(*coverage, [&](const FileCoverage& each) {
    return std::ranges::count(m_job.project().sources, each.file) > 0;
  });
  m_job.record({.tests = std::move(tests), .coverage = std::move(*coverage)});
}

Task<> TargetRun::run(const Node& top, Nodes selected) {
  if (m_job.records_coverage()) {
    const std::string folder = m_host.scratch_path("coverage");
    if (const Result<> ready = m_driver->collect_coverage(m_assembly, folder)) {
      m_assembly.coverage_folder = folder;
    } else {
      warn_of_no_coverage(ready.error());
    }
  }
  const auto debugger = m_job.settings().get<std::string>("debugger");
  AssemblyRunner runner(*m_driver, *m_catalog, selected, m_host.run_options(),
                        debugger.empty() ? std::string(k_default_debugger) : debugger);
  const Plan plan{.group = &top, .tests = std::move(selected)};
  co_await m_job.run(runner, plan);
  if (runner.has_seen_changes()) {
    remove_all(catalog_file());
  }
  if (m_assembly.coverage_folder.empty()) {
    co_return;
  }
  if (runner.was_cut_short()) {
    warn_of_no_coverage(
        {"a test process ended early and took its counts with it: mend the test that ended it"});
  } else {
    co_await record_coverage(plan.tests);
  }
}

}  // namespace assay::dotnet
