#include "adapters/go/package_run.hpp"

#include <algorithm>
#include <unordered_set>

#include "adapters/go/runner.hpp"
#include "base/paths.hpp"
#include "model/packing.hpp"

namespace assay::go {
namespace {

constexpr Duration k_plain_run_limit = std::chrono::minutes(10);

template <class Predicate>
void confirm_declared(Job& job, const Strings& ignored_files, Predicate is_listed) {
  std::vector<Listing> tests;
  for (const Node* test : job.root().children) {
    if (test->declaration != nullptr && is_listed(*test) &&
        std::ranges::count(ignored_files, name_of(test->location.file)) == 0) {
      tests.push_back({{.key = test->key, .occurrence = test->occurrence, .kind = test->kind}});
    }
  }
  job.discovered(tests);
}

std::string why_absent(const Node& test) {
  if (test.description.empty()) {
    return fmt::format("{} is not built on this platform", name_of(test.location.file));
  }
  return fmt::format(
      "{} is left out of the build by //{}. To give tags, set go.tags in assay.toml or "
      "GOFLAGS=-tags=...",
      name_of(test.location.file), test.description);
}

/// Runs the binary with no test to follow. If it fails, so does the package, and there is no
/// output.
Task<std::optional<std::string>> run_plainly(Host& host, Job& job, const Command& command) {
  const Lease slot = co_await host.build_slot();
  const Captured run = co_await host.capture(command, k_plain_run_limit);
  if (run.ok()) {
    co_return run.output;
  }
  TestResult result = TestResult::errored(Reason::crash, run.failure("the test binary"));
  result.output = excerpt_of(run.output + run.errors, Excerpt::k_default_limit);
  job.fail(job.root(), result);
  co_return std::nullopt;
}

Task<> list_tests(Host& host, Job& job, Command command, const KeptBuild& build) {
  command.arguments.insert(command.arguments.begin() + 1, "-test.list=.");
  const auto listing = co_await run_plainly(host, job, command);
  if (!listing) {
    co_return;
  }
  // TestMain may print anything, so only the names of declared tests count.
  const auto lines = split_lines(*listing);
  const std::unordered_set<std::string_view> names(lines.begin(), lines.end());
  confirm_declared(job, build.facts.ignored_files,
                   [&](const Node& test) { return names.contains(test.key); });
}

}  // namespace

std::string KeptBuild::encode() const {
  Packer out;
  out.text(binary).number(size).texts(flags).text(facts.goroot).texts(facts.ignored_files);
  return out.number(facts.is_reusable ? 1 : 0).number(facts.shape).bytes();
}

KeptBuild KeptBuild::decode(std::string_view notes) {
  Unpacker in(notes);
  const KeptBuild build{
      in.text(), in.number(), in.texts(), {in.text(), in.texts(), in.number<bool>(), in.number()}};
  return in.ok() ? build : KeptBuild();
}

Nodes select_built_tests(Job& job, const Strings& ignored_files) {
  confirm_declared(job, ignored_files, [](const Node&) { return true; });
  return job.only_discovers() ? Nodes() : job.selected(why_absent);
}

Task<> run_package(Host& host, Job& job, KeptBuild build, std::string binary) {
  const std::string folder = join_path(host.root(), job.project().name.folder);
  Command command{build.flags, folder, host.environment()};
  command.arguments.insert(command.arguments.begin(), std::move(binary));
  // As under `go test`, a test that runs `go` gets the toolchain that built it.
  std::string& path = command.environment["PATH"];
  path = join_path(build.facts.goroot, "bin") + (path.empty() ? "" : ":") + path;
  if (job.only_discovers()) {
    co_await list_tests(host, job, std::move(command), build);
    co_return;
  }
  const Plan plan{.group = &job.root(),
                  .tests = select_built_tests(job, build.facts.ignored_files)};
  // Some frameworks do all their work in TestMain.
  if (job.root().children.empty()) {
    co_await run_plainly(host, job, command);
    co_return;
  }
  BinaryRunner runner(job.root(), std::move(command),
                      Explainer(host.root(), folder, build.facts.goroot),
                      host.run_options().debugging);
  co_await job.run(runner, plan);
}

}  // namespace assay::go
