#include "engine/run/built_project.hpp"

#include <algorithm>

#include "engine/execute/rounds.hpp"
#include "engine/execute/verdict_rules.hpp"
#include "engine/run/program_listing.hpp"

namespace assay {
namespace {

bool has_problem(const Problem& problem) {
  return !std::holds_alternative<std::monostate>(problem);
}

Nodes within(const OpenProgram& program, Nodes tests) {
  std::erase_if(tests, [&](const Node* test) { return !test->is_within(*program.node); });
  return tests;
}

class BuiltProject : public std::enable_shared_from_this<BuiltProject> {
 public:
  BuiltProject(ProjectJob& job, Built built)
      : m_job(job), m_due(job.due()), m_built(std::move(built)) {
    for (const auto& program : m_built.programs) {
      m_programs.push_back({.program = program});
    }
    if (m_built.why_absent != nullptr) {
      m_due.explain_absence_with(m_built.why_absent);
    }
  }

  Task<> run() {
    if (has_problem(m_built.problem)) {
      m_due.take_problem(m_job.root(), m_built.problem);
      co_return;
    }
    co_await list();
    if (m_job.context().is_stopping()) {
      co_return;
    }
    if (std::ranges::any_of(m_programs, &Listing::is_lazy, &OpenProgram::listing)) {
      co_await run_lazily();
    } else {
      co_await run_selected();
    }
  }

 private:
  Task<> list() {
    TaskGroup steps;
    for (OpenProgram& program : m_programs) {
      steps.start(open_and_list(m_job, program, m_built.registry.get()));
    }
    co_await steps.join();
    if (m_job.context().is_stopping()) {
      co_return;
    }
    bool is_listed_again = false;
    for (OpenProgram* program : put_in_tree()) {
      is_listed_again = true;
      steps.start(list_again(m_job, *program));
    }
    co_await steps.join();
    if (is_listed_again && !m_job.context().is_stopping()) {
      put_in_tree();
    }
  }

  /// Gives the programs whose drivers want to list again.
  std::vector<OpenProgram*> put_in_tree() {
    confirm_listings(m_job, m_programs);
    std::vector<OpenProgram*> outdated;
    for (OpenProgram& program : m_programs) {
      const auto selected = [&] { return within(program, m_due.preview()); };
      if (program.driver && program.driver->take_tree(*program.node, selected)) {
        outdated.push_back(&program);
      }
    }
    return outdated;
  }

  /// Unless some program has told its tests, what the sources suggest is all that is known.
  [[nodiscard]] bool has_any_listing() const {
    return m_programs.empty() || std::ranges::any_of(m_programs, [&](const OpenProgram& program) {
             const bool is_refused = std::holds_alternative<Refusal>(program.listing.problem);
             return program.listing.tests || (program.node != &m_job.root() && !is_refused);
           });
  }

  Task<> run_selected() {
    TestRegistry* registry = m_built.registry.get();
    if (registry != nullptr) {
      const auto products = co_await registry->products(m_programs);
      for (const auto& [test, product] : products) {
        m_job.recorder().use_product(*test, product);
      }
      m_due.take_products(products);
    }
    const bool is_listed = has_any_listing();
    const Nodes selected = is_listed ? m_due.select_in(m_job.root()) : Nodes();
    for (const OpenProgram& program : m_programs) {
      const auto* refusal = std::get_if<Refusal>(&program.listing.problem);
      // Beside programs that can run, it is no error of the whole run.
      m_due.take_problem(*program.node, refusal != nullptr && is_listed
                                            ? TestResult::errored(Reason::build, refusal->why)
                                            : program.listing.problem);
    }
    if (m_job.only_discovers()) {
      co_return;
    }
    TaskGroup runs;
    Nodes registered;
    for (auto& [program, tests] : by_program(selected)) {
      Nodes passed_over = apply_markings(*program, tests);
      if (registry != nullptr) {
        registered.insert(registered.end(), tests.begin(), tests.end());
      } else {
        runs.start(run_program(*program, std::move(tests), std::move(passed_over)));
      }
    }
    if (registry != nullptr) {
      Plan plan = co_await registry->plan(registered);
      co_await carry_out(std::move(plan), m_job.root());
      co_await registry->finish(registered);
    }
    co_await runs.join();
  }

  /// Each program that can run, with its share of the tests.
  std::vector<std::pair<OpenProgram*, Nodes>> by_program(const Nodes& tests) {
    std::vector<std::pair<OpenProgram*, Nodes>> shares;
    std::unordered_map<const Node*, std::size_t> positions;
    for (OpenProgram& program : m_programs) {
      if (program.driver && !has_problem(program.listing.problem)) {
        positions[program.node] = shares.size();
        shares.emplace_back(&program, Nodes());
      }
    }
    for (const Node* test : tests) {
      const Node* top = test;
      while (top != nullptr && !positions.contains(top)) {
        top = top->parent;
      }
      if (top != nullptr) {
        shares[positions.at(top)].second.push_back(test);
      }
    }
    return shares;
  }

  /// Takes the tests that a marker keeps from running out of `tests`, and gives them.
  Nodes apply_markings(const OpenProgram& program, Nodes& tests) {
    Nodes passed_over;
    const bool forbids_focus = m_job.context().options.forbid_focus;
    std::vector<Marking> markings = program.driver->markings(tests);
    auto results = results_by_marker(markings, forbids_focus);
    for (Marking& marking : markings) {
      if (!marking.filtered.empty()) {
        results.emplace_back(marking.test,
                             m_due.left_out(*marking.test, std::move(marking.filtered)));
      }
    }
    std::unordered_set<const Node*> gone;
    for (auto& [test, result] : results) {
      if (gone.insert(test).second) {
        passed_over.push_back(test);
      }
      if (!m_due.is_searched(*test)) {
        m_job.results().publish(*test, std::move(result));
      }
    }
    std::erase_if(tests, [&](const Node* test) { return gone.contains(test); });
    return passed_over;
  }

  /// Here a program must start before the selection in it can be resolved.
  Task<> run_lazily() {
    TaskGroup runs;
    for (const bool is_last : {false, true}) {
      for (OpenProgram& program : m_programs) {
        if (program.program->runs_last == is_last && is_reached(program) &&
            (!is_last || m_due.refusals().empty())) {
          runs.start(run_program(program, {}, {}));
        }
      }
      co_await runs.join();
    }
    m_due.leave_out_the_rest();
    if (m_due.refusals().empty()) {
      m_job.tree().prune(m_job.root());
      m_job.results().save_tree();
    }
  }

  /// So that no program starts for a selection that lies elsewhere.
  [[nodiscard]] bool is_reached(const OpenProgram& program) const {
    const Listing::Form form = program.listing.form;
    if (form == Listing::Form::left_out ||
        (form == Listing::Form::on_slow_load && !m_due.may_match_names())) {
      return false;
    }
    const auto is_selected = [&](const Node* node) { return m_due.may_select(*node); };
    if (std::ranges::any_of(program.node->children, is_selected)) {
      return true;
    }
    return !program.listing.tests &&
           (is_selected(program.node) ||
            std::ranges::any_of(m_job.root().children, [&](const Node* child) {
              return !child->confirmed && is_selected(child);
            }));
  }

  Task<> run_program(OpenProgram& program, Nodes tests, Nodes passed_over) {
    Plan plan = co_await program.driver->plan(std::move(tests), std::move(passed_over));
    for (TestUnit& unit : plan.units) {
      if (unit.group == nullptr) {
        unit.group = program.node;
      }
      if (!unit.command) {
        unit.command = program.program->command;
      }
      if (program.listing.is_lazy()) {
        unit.unlisted = {program.node};
      }
    }
    co_await carry_out(std::move(plan), *program.node);
    co_await program.driver->finish();
  }

  Task<> carry_out(Plan plan, const Node& scope) {
    for (auto& [test, result] : plan.results) {
      m_job.results().publish(*test, std::move(result));
    }
    m_due.take_problem(scope, plan.problem);
    if (!is_staged(m_job.context().purpose())) {
      co_await execute_plan(m_job, plan);
      co_return;
    }
    for (const TestUnit& unit : plan.units) {
      m_job.defer(unit, shared_from_this());
    }
  }

  ProjectJob& m_job;
  DueTests& m_due;
  Built m_built;
  std::vector<OpenProgram> m_programs;
};

}  // namespace

Task<> run_built_project(ProjectJob& job, Built built) {
  const auto project = std::make_shared<BuiltProject>(job, std::move(built));
  co_await project->run();
}

}  // namespace assay
