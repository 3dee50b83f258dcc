#include "engine/run/program_listing.hpp"

namespace assay {
namespace {

Task<ListingStep> ask(ProjectJob& job, ListingStep step) {
  RunContext& context = job.context();
  const Lease slot = co_await context.build_slot();
  const Lease shown = job.show("listing tests");
  const Lease observed = co_await job.observe();
  if (const auto* query = std::get_if<SessionQuery>(&step)) {
    const Result<> answer = co_await context.query_session(query->recipe, query->limit, query->ask);
    co_return query->read(answer);
  }
  const CommandQuery& query = std::get<CommandQuery>(step);
  const Captured answer = co_await context.capture(query.command, query.limit);
  ListingStep next;
  co_await offload([&] { next = query.read(answer); });
  co_return next;
}

/// Nothing if the driver declines the program.
Task<std::optional<Listing>> listing_of(ProjectJob& job, Driver& driver) {
  ListingStep step = driver.list();
  while (std::holds_alternative<CommandQuery>(step) || std::holds_alternative<SessionQuery>(step)) {
    step = co_await ask(job, std::move(step));
  }
  if (auto* listing = std::get_if<Listing>(&step)) {
    co_return std::move(*listing);
  }
  co_return std::nullopt;
}

}  // namespace

Task<> open_and_list(ProjectJob& job, OpenProgram& program, TestRegistry* registry) {
  if (!program.program->is_built) {
    program.listing.problem = program.program->problem;
    co_return;
  }
  for (const auto& framework : job.ecosystem().frameworks) {
    const std::shared_ptr<Driver> driver = framework->open(*program.program, job);
    if (!driver) {
      continue;
    }
    co_await driver->prepare();
    std::optional<Listing> listing = co_await listing_of(job, *driver);
    if (listing) {
      program.driver = driver;
      program.listing = std::move(*listing);
      if (registry != nullptr) {
        registry->reconcile(program);
      }
      co_return;
    }
  }
  program.listing.problem = TestResult::errored(
      Reason::not_run, "it was built, but no test framework that assay knows can run it");
}

Task<> list_again(ProjectJob& job, OpenProgram& program) {
  std::optional<Listing> listing = co_await listing_of(job, *program.driver);
  if (listing) {
    program.listing = std::move(*listing);
  }
}

void confirm_listings(ProjectJob& job, std::span<OpenProgram> programs) {
  const Node& root = job.root();
  const bool is_the_project = !programs.empty() && programs.front().program->node.key.empty();
  if (is_the_project) {
    for (OpenProgram& program : programs) {
      program.node = &root;
    }
    const auto& tests = programs.front().listing.tests;
    if (!tests) {
      return;
    }
    job.tree().confirm_only(root, *tests);
  } else {
    std::vector<ListedNode> listed;
    for (const OpenProgram& program : programs) {
      ListedNode& own = listed.emplace_back(program.program->node, program.listing.tests);
      if (program.program->is_built) {
        own.report.kind = Kind::group;
      }
      if (program.listing.form == Listing::Form::one_test) {
        own.report.kind = Kind::test;
        own.children.emplace();
      }
    }
    job.tree().confirm_only(root, listed);
    for (OpenProgram& program : programs) {
      const NodeInfo& info = program.program->node;
      program.node = job.tree().find(child_id(root.id, info.key, info.occurrence));
    }
  }
  job.results().save_tree();
  job.due().share_listed();
}

}  // namespace assay
