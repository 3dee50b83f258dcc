#include "ecosystems/dotnet/run/assembly_driver.hpp"

#include <algorithm>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/dotnet/run/assembly_runner.hpp"
#include "ecosystems/dotnet/run/coverlet.hpp"
#include "ecosystems/dotnet/run/protocol_choice.hpp"

namespace assay::dotnet {
namespace {

constexpr std::string_view k_default_debugger = "coreclr";
constexpr Duration k_least_discovery_limit = std::chrono::minutes(2);

class AssemblyDriver final : public Driver {
 public:
  AssemblyDriver(const Target& target, ProjectContext& context)
      : m_services(context.services()),
        m_context(context),
        m_assembly{.report = target.report,
                   .build = target.build,
                   .dotnet = target.installation.program,
                   .environment = target.installation.environment,
                   .root = m_services.root(),
                   .declared = DeclaredMethods(context.root())},
        m_declarations(target.declarations) {
    if (target.failure) {
      m_problem = *target.failure;
    }
  }

  Task<> prepare() override {
    if (!std::holds_alternative<std::monostate>(m_problem)) {
      co_return;
    }
    Result<std::unique_ptr<Protocol>> protocol = co_await choose_protocol(m_context, m_assembly);
    if (protocol) {
      m_protocol = std::move(*protocol);
    } else {
      m_problem = Refusal{protocol.error().message};
    }
  }

  /// A catalog is kept for as long as the build stays the same, or for one method, its
  /// declarations.
  ListingStep list() override {
    if (!m_protocol) {
      const bool has_no_tests = std::holds_alternative<std::monostate>(m_problem);
      return has_no_tests ? Listing{std::vector<ListedNode>()} : Listing{.problem = m_problem};
    }
    if (!m_catalog && take_kept_catalog()) {
      return Listing{m_catalog->listings()};
    }
    const auto cases = std::make_shared<std::vector<TestCase>>();
    return SessionQuery{.recipe = m_protocol->recipe({.lists = true}),
                        .limit = discovery_limit(),
                        .ask = std::bind_front(&AssemblyDriver::discover, this, cases),
                        .read = std::bind_front(&AssemblyDriver::take_discovered, this, cases)};
  }

  bool take_tree(const Node& node, const std::function<Nodes()>& selected) override {
    if (m_catalog) {
      m_catalog->bind(node);
    }
    return m_catalog && !m_is_catalog_fresh &&
           (m_is_catalog_of_older_build ? !is_one_method(selected()) : may_lack_rows(selected()));
  }

  [[nodiscard]] std::vector<Marking> markings(const Nodes& selected) const override {
    return m_catalog ? markings_in(*m_catalog, selected, named_cases(*m_catalog, m_context.named()),
                                   m_protocol->filtering())
                     : std::vector<Marking>();
  }

  Task<Plan> plan(Nodes tests, Nodes passed_over) override {
    if (!m_catalog) {
      co_return Plan();
    }
    if (tests.empty()) {
      const std::string fault = shortfall(0, least_tests());
      co_return Plan{.problem =
                         fault.empty() ? Problem() : TestResult::errored(Reason::crash, fault)};
    }
    if (m_context.records_coverage()) {
      const std::string folder = m_services.scratch_path("coverage");
      const Result<> ready = co_await m_protocol->collect_coverage(m_assembly, folder);
      if (ready) {
        m_assembly.coverage_folder = folder;
      } else {
        warn_of_no_coverage(ready.error());
      }
    }
    m_tests = tests;
    m_tests.insert(m_tests.end(), passed_over.begin(), passed_over.end());
    auto debugger = m_context.settings().get<std::string>("debugger");
    if (debugger.empty()) {
      debugger = k_default_debugger;
    }
    m_runner = std::make_shared<AssemblyRunner>(
        *m_protocol, *m_catalog, m_tests, m_services.run_options(),
        AssemblyRunner::Terms{.debugger = std::move(debugger),
                              .named = named_cases(*m_catalog, m_context.named()),
                              .least_tests = least_tests()});
    co_return Plan::of(
        {.tests = std::move(tests),
         .passed_over = std::move(passed_over),
         .runner = m_runner,
         .timeout = m_assembly.timeout,
         .locks = m_assembly.report.allows_parallel ? Strings() : Strings{"frameworks"}});
  }

  Task<> finish() override {
    if (m_runner && m_runner->has_seen_changes()) {
      remove_all(catalog_file());
    }
    if (m_assembly.coverage_folder.empty()) {
      co_return;
    }
    if (m_runner->was_cut_short()) {
      warn_of_no_coverage(
          {"a test process ended early and took its counts with it: mend the test that ended it"});
    } else {
      co_await record_coverage();
    }
  }

 private:
  using SharedCases = std::shared_ptr<std::vector<TestCase>>;

  [[nodiscard]] Duration discovery_limit() const {
    return std::max(m_services.run_options().timeout.value_or(Duration()), k_least_discovery_limit);
  }

  /// Only a whole run is held to that number, as only that stands for `dotnet test`.
  [[nodiscard]] int least_tests() const {
    return m_context.runs_whole() ? m_protocol->least_tests() : 0;
  }

  [[nodiscard]] std::string catalog_file() const {
    return join_path(m_context.state_folder(),
                     "cases-" + percent_encoded(m_assembly.report.framework));
  }

  [[nodiscard]] std::string catalog_key(Hash state) const {
    // Filters can come from files and variables that the build knows nothing of.
    constexpr std::uint64_t k_format = 3;
    Hasher key;
    key.add(k_format).add(state).add(join(m_assembly.program.arguments, "\n"));
    return to_hex(key.add(m_assembly.run_settings.filter).value()) + "\n";
  }

  bool take_kept_catalog() {
    if (!m_protocol->has_fixed_cases() || m_assembly.build == k_no_hash ||
        m_context.only_discovers()) {
      return false;
    }
    const std::string kept = read_file(catalog_file()).value_or("");
    std::string_view bytes = kept;
    const auto take_key = [&](Hash state) {
      const std::string key = catalog_key(state);
      const bool is_same = state != k_no_hash && bytes.starts_with(key);
      bytes.remove_prefix(std::min(key.size(), bytes.size()));
      return is_same;
    };
    m_is_catalog_of_older_build = !take_key(m_assembly.build);
    const bool is_usable = take_key(m_declarations) || !m_is_catalog_of_older_build;
    if (auto cases = is_usable ? decode_cases(bytes) : std::nullopt) {
      m_catalog = std::make_unique<Catalog>(std::move(*cases));
    }
    return m_catalog != nullptr;
  }

  /// Bodies can compute rows, but cannot change what it takes to run a method that has none.
  [[nodiscard]] bool is_one_method(const Nodes& selected) const {
    const Catalog::Entry* entry =
        selected.size() == 1 ? m_catalog->find(*selected.front()) : nullptr;
    return entry != nullptr && !entry->is_computed && m_catalog->size() > 1;
  }

  /// Whether all known rows of some method are selected, and so any new ones would be too.
  [[nodiscard]] bool may_lack_rows(const Nodes& selected) const {
    // A whole run finds new rows by itself.
    if (selected.size() == m_catalog->size()) {
      return false;
    }
    std::unordered_map<const Catalog::Entry*, std::size_t> rows;
    return std::ranges::any_of(selected, [&](const Node* test) {
      const Catalog::Entry* entry = m_catalog->find(*test);
      return entry != nullptr && entry->is_computed &&
             ++rows[entry->parent] == entry->parent->children.size();
    });
  }

  Task<Result<>> discover(SharedCases cases, Session& session) {
    Result<std::vector<TestCase>> found = co_await m_protocol->discover(session, false);
    if (!found) {
      co_return fail(found.error());
    }
    *cases = std::move(*found);
    if (m_protocol->filtering() != Filtering::by_listing) {
      co_return Result<>();
    }
    const auto recipe = m_protocol->recipe({.lists = true, .is_filtered = true});
    if (recipe->keys.lasts) {
      co_return co_await mark_filtered(cases, session);
    }
    const std::function<Task<Result<>>(Session&)> ask =
        std::bind_front(&AssemblyDriver::mark_filtered, this, cases);
    co_return co_await m_services.query_session(recipe, discovery_limit(), ask);
  }

  Task<Result<>> mark_filtered(SharedCases cases, Session& session) {
    const Result<std::vector<TestCase>> found = co_await m_protocol->discover(session, true);
    co_return found.map([&](const std::vector<TestCase>& kept) {
      std::unordered_set<std::string_view> ids;
      for (const TestCase& test : kept) {
        ids.insert(test.id);
      }
      for (TestCase& test : *cases) {
        test.state = ids.contains(test.id) ? test.state : TestCase::State::filtered;
      }
    });
  }

  Listing take_discovered(const SharedCases& cases, const Result<>& answered) {
    m_catalog.reset();
    if (!answered) {
      return {.problem = TestResult::errored(Reason::crash,
                                             excerpt_of(answered.error().message, k_max_message))};
    }
    if (cases->empty()) {
      m_context.warn(fmt::format("{} has no tests for {}", m_context.project().manifest,
                                 m_assembly.report.framework));
    } else if (m_protocol->has_fixed_cases() && make_folders(m_context.state_folder())) {
      // Without the file, the next run only takes longer.
      static_cast<void>(
          write_file(catalog_file(),
                     catalog_key(m_assembly.build) + catalog_key(m_declarations) + encode(*cases)));
    }
    m_catalog = std::make_unique<Catalog>(std::move(*cases));
    m_is_catalog_fresh = true;
    return {m_catalog->listings()};
  }

  void warn_of_no_coverage(const Error& why) {
    if (!m_services.is_stopping()) {
      m_context.warn(
          fmt::format("{} has no coverage, as {}", m_context.project().manifest, why.message));
    }
  }

  Task<> record_coverage() {
    Result<std::vector<FileCoverage>> coverage;
    co_await offload(
        [&] { coverage = read_reports(m_assembly.coverage_folder, m_services.root()); });
    if (!coverage) {
      warn_of_no_coverage(coverage.error());
      co_return;
    }
    std::erase_if(*coverage, [&](const FileCoverage& each) {
      return std::ranges::count(m_context.project().sources, each.file) > 0;
    });
    m_context.record({.tests = m_tests, .coverage = std::move(*coverage)});
  }

  RunServices& m_services;
  ProjectContext& m_context;
  Assembly m_assembly;
  Hash m_declarations;
  /// Why it has no protocol, unless it is not meant to have tests.
  Problem m_problem;
  std::unique_ptr<Protocol> m_protocol;
  std::unique_ptr<Catalog> m_catalog;
  bool m_is_catalog_fresh = false;
  bool m_is_catalog_of_older_build = false;
  Nodes m_tests;
  std::shared_ptr<AssemblyRunner> m_runner;
};

}  // namespace

std::shared_ptr<Driver> make_assembly_driver(const Target& target, ProjectContext& context) {
  return std::make_shared<AssemblyDriver>(target, context);
}

}  // namespace assay::dotnet
