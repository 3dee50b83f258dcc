#include "ecosystems/dotnet/run/target_run.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/dotnet/project/layout.hpp"
#include "ecosystems/dotnet/run/assembly_runner.hpp"
#include "ecosystems/dotnet/run/coverlet.hpp"
#include "ecosystems/dotnet/run/protocol_choice.hpp"

namespace assay::dotnet {
namespace {

constexpr std::string_view k_default_debugger = "coreclr";
constexpr Duration k_least_discovery_limit = std::chrono::minutes(2);

}  // namespace

TargetRun::TargetRun(RunServices& services, ProjectContext& context,
                     const Installation& installation, Target target, Hash build)
    : m_services(services),
      m_context(context),
      m_assembly{.report = std::move(target.report),
                 .build = build,
                 .dotnet = installation.program,
                 .environment = installation.environment,
                 .root = services.root(),
                 .declared = DeclaredMethods(context.root())},
      m_failure(std::move(target.failure)) {}

Result<> TargetRun::load_settings() {
  auto file = m_context.settings().get<std::string>("run_settings");
  file = file.empty() ? m_assembly.report.run_settings : join_path(m_services.root(), file);
  if (const std::string nearest = nearest_file(m_assembly.report.project, ".runsettings");
      file.empty() && is_within(nearest, m_services.root())) {
    file = nearest;
  }
  return load_run_settings(file, m_services.scratch_path("results")).map([&](RunSettings settings) {
    m_assembly.run_settings = std::move(settings);
  });
}

std::string TargetRun::catalog_file() const {
  return join_path(m_context.state_folder(), "cases-" + percent_encoded(framework()));
}

std::string TargetRun::catalog_key() const {
  return to_hex(m_assembly.build) + "\n";
}

Task<> TargetRun::prepare() {
  if (m_failure) {
    co_return;
  }
  Result<std::unique_ptr<Protocol>> protocol = load_settings().map([] { return nullptr; });
  if (protocol) {
    protocol = co_await choose_protocol(m_services, m_context, m_assembly);
  }
  if (!protocol) {
    m_failure = TestResult::errored(Reason::build, protocol.error().message);
    m_is_refused = true;
    co_return;
  }
  m_protocol = std::move(*protocol);
  if (!m_protocol) {
    co_return;
  }
  if (m_protocol->has_fixed_cases() && m_assembly.build != k_no_hash &&
      !m_context.only_discovers()) {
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
  const Lease slot = co_await m_services.build_slot();
  const Lease shown = m_context.show("listing");
  std::vector<TestCase> cases;
  const std::function<Task<Result<>>(Session&)> ask = [&](Session& session) -> Task<Result<>> {
    Result<std::vector<TestCase>> found = co_await m_protocol->discover(session);
    co_return std::move(found).map([&](std::vector<TestCase> all) { cases = std::move(all); });
  };
  const Duration limit =
      std::max(m_services.run_options().timeout.value_or(Duration()), k_least_discovery_limit);
  const auto recipe = m_protocol->recipe({.lists = true});
  const Result<> answered = co_await m_services.query_session(recipe, limit, ask);
  m_catalog.reset();
  if (!answered) {
    m_failure =
        TestResult::errored(Reason::crash, excerpt_of(answered.error().message, k_max_message));
    co_return;
  }
  if (cases.empty()) {
    m_context.warn(
        fmt::format("{} has no tests for {}", m_context.project().manifest, framework()));
  } else if (m_protocol->has_fixed_cases() && make_folders(m_context.state_folder())) {
    // Without the file, the next run only takes longer.
    static_cast<void>(write_file(catalog_file(), catalog_key() + encode(cases)));
  }
  m_catalog = std::make_unique<Catalog>(std::move(cases));
  m_is_catalog_fresh = true;
}

void TargetRun::warn_of_no_coverage(const Error& why) {
  if (!m_services.is_stopping()) {
    m_context.warn(
        fmt::format("{} has no coverage, as {}", m_context.project().manifest, why.message));
  }
}

Task<> TargetRun::record_coverage(Nodes tests) {
  Result<std::vector<FileCoverage>> coverage;
  co_await offload([&] { coverage = read_reports(m_assembly.coverage_folder, m_services.root()); });
  if (!coverage) {
    warn_of_no_coverage(coverage.error());
    co_return;
  }
  std::erase_if(*coverage, [&](const FileCoverage& each) {
    return std::ranges::count(m_context.project().sources, each.file) > 0;
  });
  m_context.record({.tests = std::move(tests), .coverage = std::move(*coverage)});
}

Task<> TargetRun::run(const Node& top, Nodes selected) {
  if (m_context.records_coverage()) {
    const std::string folder = m_services.scratch_path("coverage");
    if (const Result<> ready = m_protocol->collect_coverage(m_assembly, folder)) {
      m_assembly.coverage_folder = folder;
    } else {
      warn_of_no_coverage(ready.error());
    }
  }
  const auto debugger = m_context.settings().get<std::string>("debugger");
  AssemblyRunner runner(*m_protocol, *m_catalog, selected, m_services.run_options(),
                        debugger.empty() ? std::string(k_default_debugger) : debugger);
  const TestUnit plan{.group = &top, .tests = std::move(selected)};
  co_await m_context.run(runner, plan);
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
