#include "ecosystems/cmake/frameworks/benchmark/benchmarks.hpp"

#include <algorithm>
#include <set>

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/frameworks/benchmark/runner.hpp"

namespace assay::cmake {
namespace {

constexpr Duration k_benchmark_listing_limit = std::chrono::minutes(1);
/// CTest may know the same program as a test, under the same name.
constexpr std::string_view k_program_suffix = " benchmarks";

bool is_benchmark_program(const Node& node) {
  return node.kind == Kind::group && node.key == node.label + std::string(k_program_suffix);
}

std::vector<ListedNode> known_children(const Node& project, bool of_benchmarks) {
  std::vector<ListedNode> listings;
  for (const Node* node : project.children) {
    if (node->confirmed && is_benchmark_program(*node) == of_benchmarks) {
      listings.push_back({{node->key, node->occurrence, node->label, node->kind, node->description,
                           node->handle, node->location}});
    }
  }
  return listings;
}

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

std::string why_not_built(const Node& benchmark) {
  return fmt::format(
      "no program that links Google Benchmark has it: is {} built? If an option turns it on, add "
      "that to cmake.configure_flags in assay.toml",
      benchmark.location.file);
}

Command command_of(const RunServices& services, const BenchmarkProgram& program) {
  return {{program.path}, std::string(parent_of(program.path)), services.environment()};
}

}  // namespace

std::vector<ListedNode> known_benchmark_programs(const Node& project) {
  return known_children(project, true);
}

Task<> enlist_benchmarks(RunServices& services, ProjectContext& context, const Build& build) {
  std::set<std::string> declared;
  for_each_node(context.root(), [&](const Node& node) {
    if (node.kind == Kind::bench && node.declaration != nullptr) {
      declared.insert(node.key);
    }
  });
  std::vector<ListedNode> listings = known_children(context.root(), false);
  const std::size_t first = listings.size();
  std::map<std::size_t, TestResult> failures;
  for (const BenchmarkProgram& program : build.benchmarks) {
    Command command = command_of(services, program);
    command.arguments.emplace_back("--benchmark_list_tests=true");
    const Captured listed = co_await services.capture(command, k_benchmark_listing_limit);
    listings.push_back({{.key = program.target + std::string(k_program_suffix),
                         .label = program.target,
                         .kind = Kind::group}});
    if (listed.ok()) {
      // A program with tests of its own may run those, whatever it is told.
      listings.back().children =
          families_in(contains(listed.output, "[==========]") ? "" : listed.output, declared);
    } else {
      failures[listings.size() - 1] = TestResult::errored(
          Reason::crash,
          fmt::format("{} instead of listing its benchmarks\n{}", listed.failure("the program"),
                      excerpt_of(trim(listed.errors), k_max_message)));
    }
  }
  if (services.is_stopping()) {
    co_return;
  }
  context.discovered(listings);
  if (!context.preview().empty() && !services.run_options().bench.profile.empty()) {
    context.refuse(context.root(),
                   "Google Benchmark writes no profiles: run its programs under perf");
    co_return;
  }
  const Nodes selected = context.selected(why_not_built);
  for (std::size_t index = first; index < listings.size(); ++index) {
    const Node& program = *context.child(context.root(), listings[index].report);
    Nodes own = selected;
    std::erase_if(own, [&](const Node* benchmark) { return !benchmark->is_within(program); });
    if (failures.contains(index)) {
      context.fail(program, failures.at(index));
    } else {
      context.enlist(
          std::make_shared<BenchmarkRunner>(
              services, command_of(services, build.benchmarks[index - first]), build.lock),
          own);
    }
  }
}

}  // namespace assay::cmake
