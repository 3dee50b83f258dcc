#include "ecosystems/cmake/ctest/registry.hpp"

#include <algorithm>
#include <map>
#include <set>
#include <unordered_set>

#include "base/async/loop.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/cmake/ctest/resources.hpp"
#include "ecosystems/cmake/ctest/runner.hpp"
#include "ecosystems/cmake/ctest/units.hpp"
#include "ecosystems/cmake/debugger.hpp"
#include "ecosystems/cmake/gcov.hpp"

namespace assay::cmake {
namespace {

using Executables = std::set<std::string_view>;

void add_loadables(const std::string& folder, const Executables& tests, Hasher& stamps) {
  for (const FolderEntry& entry : list_folder(folder)) {
    const std::string path = join_path(folder, entry.name);
    if (entry.type == FileType::folder && !is_one_of(entry.name, {"CMakeFiles", ".git"})) {
      add_loadables(path, tests, stamps);
    } else if (entry.type == FileType::file && !tests.contains(path) &&
               (contains(entry.name, ".so") || is_program(path))) {
      stamps.add(path).add(stamp_of(path));
    }
  }
}

/// By the handle of a listed test, the position of its entry.
using EntriesByHandle = std::unordered_map<std::string, std::size_t>;

void add_handles(const std::vector<ListedNode>& nodes, std::unordered_set<std::string>& handles) {
  for (const auto& [info, children] : nodes) {
    if (info.kind != Kind::group) {
      handles.insert(info.handle);
    } else if (children) {
      add_handles(*children, handles);
    }
  }
}

void keep_registered(std::vector<ListedNode>& nodes, const EntriesByHandle& entries) {
  std::erase_if(nodes, [&](ListedNode& node) {
    if (node.report.kind != Kind::group || !node.children) {
      return !entries.contains(node.report.handle);
    }
    keep_registered(*node.children, entries);
    return node.children->empty();
  });
}

void add_labels(std::vector<ListedNode>& nodes, const EntriesByHandle& entries,
                const NativeProgram& program) {
  for (auto& [info, children] : nodes) {
    if (info.kind == Kind::group && children) {
      add_labels(*children, entries, program);
      continue;
    }
    for (const std::string& label : program.entries[entries.at(info.handle)].first.labels) {
      if (std::ranges::count(info.tags, label) == 0) {
        info.tags.push_back(label);
      }
    }
  }
}

class CTestRegistry final : public TestRegistry {
 public:
  CTestRegistry(ProjectContext& context, std::string build_folder, CTestRules rules, Lease lock)
      : m_context(context),
        m_services(context.services()),
        m_folder(std::move(build_folder)),
        m_rules(std::move(rules)),
        m_resources(std::make_shared<ResourcePool>(m_rules.resource_file)),
        m_shares_processes(context.settings().get<bool>("share_process")),
        m_lock(std::move(lock)) {}

  /// Only what a discovery module has registered runs. An entry that names no test gets a node of
  /// its own, to err on.
  void reconcile(OpenProgram& open) override {
    const auto& program = dynamic_cast<const NativeProgram&>(*open.program);
    if (!program.is_discovered || !open.listing.tests) {
      return;
    }
    std::vector<ListedNode>& tests = *open.listing.tests;
    std::unordered_set<std::string> handles;
    add_handles(tests, handles);
    EntriesByHandle& entries = m_entries[&program];
    std::vector<std::size_t> inexact;
    for (std::size_t index = 0; index < program.entries.size(); ++index) {
      if (const std::string& filter = program.entries[index].second.filter;
          handles.contains(filter)) {
        entries.emplace(filter, index);
      } else {
        inexact.push_back(index);
      }
    }
    for (const std::size_t index : inexact) {
      const auto& [entry, registration] = program.entries[index];
      bool is_matched = registration.may_match_nothing;
      for (const std::string& handle : handles) {
        if (program.framework->covers(registration.filter, handle)) {
          is_matched = true;
          entries.emplace(handle, index);
        }
      }
      if (!is_matched && entries.emplace(registration.filter, index).second) {
        tests.push_back({{.key = entry.name, .handle = registration.filter}});
        m_unmatched.insert(&entry);
      }
    }
    keep_registered(tests, entries);
    add_labels(tests, entries, program);
  }

  /// The build tool knows the targets' graph: it links a program again when anything in it changes.
  /// So a test stands or falls with its program, and with whatever that could load or start.
  Task<std::vector<std::pair<const Node*, Hash>>> products(
      std::span<const OpenProgram> programs) override {
    // Two runs at once would count into the same files.
    if (!m_context.records_coverage()) {
      m_lock.reset();
    }
    for (const OpenProgram& open : programs) {
      if (open.driver && std::holds_alternative<std::monostate>(open.listing.problem)) {
        add_tests(open);
      }
    }
    std::ranges::stable_sort(m_tests, {},
                             [](const RegisteredTest& test) { return test.entry->position; });
    std::vector<std::pair<const Node*, Hash>> found;
    co_await offload([&] { found = stamps_of_tests(); });
    co_return found;
  }

  Task<Plan> plan(Nodes tests) override {
    // assay's own filter would replace it, or miss the cases that it leaves out.
    if (std::ranges::any_of(m_services.run_options().arguments,
                            [](const auto& word) { return word.starts_with("--gtest_filter"); })) {
      co_return Plan{.problem = Refusal{"select tests with --grep or --skip, not --gtest_filter"}};
    }
    const bool debugs = m_services.run_options().debugging.has_value();
    const std::unordered_set<const Node*> selected(tests.begin(), tests.end());
    const Pace pace{debugs ? 1 : m_rules.jobs, m_shares_processes};
    Plan plan{.overlap = pace.jobs, .before = m_rules.before, .after = m_rules.after};
    const Result<std::vector<Unit>> units = plan_units(m_tests, tests, pace);
    if (!units) {
      co_return Plan{.problem = TestResult::errored(Reason::not_run, units.error().message)};
    }
    for (const Unit& unit : *units) {
      TestUnit& made = plan.units.emplace_back(test_unit(unit, plan));
      // A fixture's own steps only come along with the tests that the user has selected.
      if (!selected.contains(unit.tests.front())) {
        continue;
      }
      const Properties& properties = unit.how.entry->properties;
      if (made.command && properties.fixtures_set_up.empty() && !made.cleans_up) {
        append(made.command->arguments, m_services.run_options().arguments);
      }
      if (debugs) {
        made.debugger = std::make_shared<NativeDebugger>(m_context.settings());
      }
    }
    if (m_context.records_coverage()) {
      co_await clear_counters(m_folder);
    }
    co_return plan;
  }

  Task<> finish(Nodes tests) override {
    if (m_context.records_coverage() && !m_services.is_stopping()) {
      co_await record_counters(m_services, m_context, m_folder, std::move(tests));
    }
  }

 private:
  void add_tests(const OpenProgram& open) {
    const auto& program = dynamic_cast<const NativeProgram&>(*open.program);
    const auto runner = std::dynamic_pointer_cast<Runner>(open.driver);
    for_each_node(*open.node, [&](const Node& node) {
      if (node.kind == Kind::group || !node.confirmed || node.parent->kind != Kind::group) {
        return;
      }
      const bool is_case = program.is_discovered && &node != open.node;
      const auto& [entry, registration] =
          program.entries.at(is_case ? m_entries.at(&program).at(node.handle) : 0);
      const bool is_alone = registration.is_judged_by_ctest || m_unmatched.contains(&entry);
      m_tests.push_back({&node, &program, &entry, is_alone ? nullptr : runner});
      m_registrations[&node] = &registration;
      m_programs[&program] = open.node;
    });
  }

  [[nodiscard]] std::vector<std::pair<const Node*, Hash>> stamps_of_tests() const {
    Executables opened;
    for (const RegisteredTest& test : m_tests) {
      if (test.runner) {
        opened.insert(test.program->command.arguments.front());
      }
    }
    Hasher shared;
    add_loadables(m_folder, opened, shared);
    std::vector<std::pair<const Node*, Hash>> found;
    std::map<std::string_view, Hash> stamps;
    for (const RegisteredTest& test : m_tests) {
      const Strings& command = test.entry->command;
      const Properties& properties = test.entry->properties;
      if (command.empty() || !is_within(command.front(), m_folder) || !properties.depends.empty() ||
          !properties.fixtures_required.empty()) {
        continue;
      }
      const auto [known, is_new] = stamps.try_emplace(command.front());
      if (is_new) {
        known->second = stamp_of(command.front());
      }
      found.emplace_back(test.node, Hasher(shared).add(known->second).value());
    }
    for (const std::string_view program : opened) {
      shared.add(stamp_of(std::string(program)));
    }
    found.emplace_back(&m_context.root(), shared.value());
    return found;
  }

  [[nodiscard]] Result<Command> command_of(const RegisteredTest& test) const {
    if (m_unmatched.contains(test.entry)) {
      return fail("its program has no test of this name, so CTest would run nothing for it");
    }
    const Registration& registration = *m_registrations.at(test.node);
    Strings arguments = test.entry->command;
    if (test.runner) {
      arguments = registration.command;
    } else if (test.node != m_programs.at(test.program)) {
      arguments = test.program->framework->command_alone(*test.entry, registration, *test.node);
    }
    return command_for(std::move(arguments), test.entry->properties, m_rules.environment);
  }

  /// One that cannot run keeps its place in the order, with no tests, which get results in `plan`.
  TestUnit test_unit(const Unit& unit, Plan& plan) const {
    const RegisteredTest& how = unit.how;
    const Properties& properties = how.entry->properties;
    const Result<Command> command = command_of(how);
    if (properties.disabled || !command) {
      const TestResult result = properties.disabled
                                    ? TestResult{.verdict = Verdict::skipped, .message = "disabled"}
                                    : TestResult::errored(Reason::not_run, command.error().message);
      for (const Node* test : unit.tests) {
        plan.results.emplace_back(test, result);
      }
      return {.rank = unit.rank, .after = unit.after};
    }
    TestUnit made{.group = how.runner ? m_programs.at(how.program) : how.node->parent,
                  .tests = how.runner ? unit.tests : Nodes{how.node},
                  .runner = how.runner ? how.runner
                                       : std::make_shared<CTestRunner>(m_services, *how.entry,
                                                                       how.program->paths),
                  .command = *command,
                  .required_files = properties.required_files,
                  .timeout_signal = properties.timeout_signal,
                  .retries = m_rules.retries,
                  .owns_process = is_one_case(unit),
                  .rank = unit.rank,
                  .locks = properties.locks,
                  .slots = properties.processors,
                  .exclusive = properties.run_serial,
                  .after = unit.after,
                  .set_up_by = unit.set_up_by,
                  .cleans_up = !properties.fixtures_cleaned_up.empty(),
                  .fails_fast = m_rules.stops_on_failure};
    limit_time(made, how);
    if (properties.has_affinity || !properties.resources.empty()) {
      made.take_grant = std::bind_front(&ResourcePool::take, m_resources, std::cref(properties));
    }
    return made;
  }

  [[nodiscard]] bool is_one_case(const Unit& unit) const {
    return unit.how.runner && unit.how.program->is_discovered && !m_shares_processes &&
           &top_level_test(*unit.tests.front()) == &top_level_test(*unit.tests.back());
  }

  /// CTest's limit is for a process. Where its processes share one, each case keeps the limit.
  void limit_time(TestUnit& unit, const RegisteredTest& how) const {
    const auto& own = how.entry->properties.timeout;
    const std::optional<Duration> limit = own ? own : m_rules.timeout;
    if (how.runner && how.program->is_discovered && m_shares_processes) {
      unit.timeout = limit;
    } else if (limit) {
      unit.timeout =
          own ? Duration::zero() : m_services.run_options().timeout.value_or(Duration::zero());
      unit.process_timeout = *limit;
    }
  }

  ProjectContext& m_context;
  RunServices& m_services;
  std::string m_folder;
  CTestRules m_rules;
  std::shared_ptr<ResourcePool> m_resources;
  bool m_shares_processes;
  Lease m_lock;
  std::map<const NativeProgram*, EntriesByHandle> m_entries;
  std::unordered_set<const CTestEntry*> m_unmatched;
  std::map<const NativeProgram*, const Node*> m_programs;
  std::unordered_map<const Node*, const Registration*> m_registrations;
  RegisteredTests m_tests;
};

}  // namespace

std::shared_ptr<TestRegistry> make_ctest_registry(ProjectContext& context, std::string build_folder,
                                                  CTestRules rules, Lease lock) {
  return std::make_shared<CTestRegistry>(context, std::move(build_folder), std::move(rules),
                                         std::move(lock));
}

}  // namespace assay::cmake
