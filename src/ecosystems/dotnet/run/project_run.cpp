#include "ecosystems/dotnet/run/project_run.hpp"

#include <algorithm>
#include <deque>

#include "ecosystems/dotnet/project/finder.hpp"
#include "ecosystems/dotnet/run/target_run.hpp"

namespace assay::dotnet {
namespace {

std::string why_absent(const Node& test) {
  return fmt::format(
      "the built project does not have this test of {}: is it behind an #if, does it have no rows, "
      "is its class private or without [TestClass], or does the program not run its list?",
      test.location.file);
}

/// What a runner has said before of the nodes below `parent`.
std::vector<ListedNode> earlier_listings(const Node* parent) {
  std::vector<ListedNode> listings;
  for (const Node* child : parent == nullptr ? std::vector<Node*>() : parent->children) {
    if (child->confirmed) {
      listings.push_back({{.key = child->key,
                           .occurrence = child->occurrence,
                           .label = child->label,
                           .kind = child->kind,
                           .location = child->location},
                          earlier_listings(child)});
    }
  }
  return listings;
}

class ProjectRun {
 public:
  ProjectRun(RunServices& services, ProjectContext& context, const Installation& installation,
             Build build)
      : m_services(services), m_context(context), m_has_levels(build.targets.size() > 1) {
    for (Target& target : build.targets) {
      if (target.is_wanted) {
        m_targets.emplace_back(services, context, installation, std::move(target), build.identity);
      }
    }
  }

  Task<> run() {
    if (m_targets.empty()) {
      m_context.refuse(m_context.root(),
                       fmt::format("{} has none of the target frameworks that `frameworks` names",
                                   m_context.project().manifest));
      co_return;
    }
    TaskGroup steps;
    for (TargetRun& target : m_targets) {
      steps.start(target.prepare());
    }
    co_await steps.join();
    list();
    bool is_listed_again = false;
    for (TargetRun& target : m_targets) {
      if (target.needs_fresh_catalog(within(target, m_context.preview()))) {
        is_listed_again = true;
        steps.start(target.discover());
      }
    }
    co_await steps.join();
    if (is_listed_again) {
      list();
    }
    if (!m_services.is_stopping()) {
      co_await run_selected();
    }
  }

 private:
  static NodeInfo level_of(const TargetRun& target) {
    return {.key = target.framework(), .kind = Kind::group};
  }

  /// Null for a target framework that is not listed yet.
  [[nodiscard]] const Node* top_of(const TargetRun& target) const {
    return m_has_levels ? m_context.child(m_context.root(), level_of(target)) : &m_context.root();
  }

  [[nodiscard]] Nodes within(const TargetRun& target, Nodes tests) const {
    const Node* top = top_of(target);
    std::erase_if(tests,
                  [&](const Node* test) { return top == nullptr || !test->is_within(*top); });
    return tests;
  }

  void list() {
    if (m_services.is_stopping() || (!m_has_levels && m_targets.front().failure())) {
      return;
    }
    std::vector<ListedNode> listings;
    listings.reserve(m_targets.size());
    for (const TargetRun& target : m_targets) {
      listings.push_back({level_of(target), target.catalog() != nullptr
                                                ? target.catalog()->listings()
                                                : earlier_listings(top_of(target))});
    }
    m_context.discovered(m_has_levels ? listings : listings.front().children.value_or(listings));
    for (const TargetRun& target : m_targets) {
      if (Catalog* catalog = target.catalog()) {
        catalog->bind(m_context, *top_of(target));
      }
    }
  }

  Task<> run_selected() {
    const bool has_catalogs = std::ranges::any_of(m_targets, &TargetRun::catalog);
    const Nodes selected =
        m_context.only_discovers() || !has_catalogs ? Nodes() : m_context.selected(why_absent);
    TaskGroup runs;
    for (TargetRun& target : m_targets) {
      const Node& top = *top_of(target);
      if (const auto& failure = target.failure()) {
        target.is_refused() && !has_catalogs ? m_context.refuse(top, failure->message)
                                             : m_context.fail(top, *failure);
      } else if (Nodes tests = within(target, selected); !tests.empty()) {
        runs.start(target.run(top, std::move(tests)));
      }
    }
    co_await runs.join();
  }

  RunServices& m_services;
  ProjectContext& m_context;
  /// Each target framework is a node of its own.
  bool m_has_levels;
  std::deque<TargetRun> m_targets;
};

Task<> run_built(RunServices& services, ProjectContext& context, const Installation& installation,
                 Build build) {
  ProjectRun project(services, context, installation, std::move(build));
  co_await project.run();
}

}  // namespace

Task<> run_projects(RunServices& services, std::vector<ProjectContext*> contexts) {
  const Result<Installation> installation = find_installation(services.environment());
  std::erase_if(contexts, [&](ProjectContext* context) {
    const Result<> usable = installation.and_then(
        [&](const Installation&) { return check_presence(context->project(), services.files()); });
    if (!usable) {
      context->refuse(context->root(), usable.error().message);
    }
    return !usable;
  });
  if (contexts.empty()) {
    co_return;
  }
  TaskGroup projects;
  const std::function<void(ProjectContext&, Build)> on_built = [&](ProjectContext& context,
                                                                   Build build) {
    projects.start(run_built(services, context, *installation, std::move(build)));
  };
  co_await build_projects(services, *installation, std::move(contexts), on_built);
  co_await projects.join();
}

}  // namespace assay::dotnet
