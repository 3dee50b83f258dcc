#include "adapters/go/package_run.hpp"

#include <algorithm>
#include <unordered_set>

#include "adapters/go/runner.hpp"
#include "base/paths.hpp"
#include "model/packing.hpp"

namespace assay::go {
namespace {

constexpr Duration k_listing_limit = std::chrono::minutes(1);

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

Task<> list_tests(Host& host, Job& job, Command command, const KeptBuild& build) {
  command.arguments.insert(command.arguments.begin() + 1, "-test.list=.");
  const Lease slot = co_await host.build_slot();
  const Captured listing = co_await host.capture(command, k_listing_limit);
  if (!listing.ok()) {
    TestResult result = TestResult::errored(Reason::crash, listing.failure("the test binary"));
    result.output = listing.output + listing.errors;
    job.fail(job.root(), result);
    co_return;
  }
  // TestMain may print anything, so only the names of declared tests count.
  const auto lines = split_lines(listing.output);
  const std::unordered_set<std::string_view> names(lines.begin(), lines.end());
  confirm_declared(job, build.ignored_files,
                   [&](const Node& test) { return names.contains(test.key); });
}

}  // namespace

std::string KeptBuild::encode() const {
  Packer out;
  return out.text(binary).number(size).text(goroot).texts(flags).texts(ignored_files).bytes();
}

KeptBuild KeptBuild::decode(std::string_view notes) {
  Unpacker in(notes);
  const KeptBuild build{in.text(), in.number(), in.text(), in.texts(), in.texts()};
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
  path = join_path(build.goroot, "bin") + (path.empty() ? "" : ":") + path;
  if (job.only_discovers()) {
    co_await list_tests(host, job, std::move(command), build);
    co_return;
  }
  const Plan plan{.group = &job.root(), .tests = select_built_tests(job, build.ignored_files)};
  BinaryRunner runner(job.root(), std::move(command), Explainer(host.root(), folder, build.goroot));
  co_await job.run(runner, plan);
}

}  // namespace assay::go
