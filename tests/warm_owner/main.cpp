// warm_owner FILE: holds the engine between runs, as a watcher does, for tests and benchmarks. The
// current folder is the workspace. Each line of FILE, a pipe, is a --grep to run with --json; an
// empty line waits for the spare hosts. After either, it prints {"type":"ready","count":N}.

#include <fstream>
#include <iostream>

#include "base/json_object.hpp"
#include "base/loop.hpp"
#include "base/reaper.hpp"
#include "engine/run.hpp"
#include "report/json_report.hpp"

namespace assay {
namespace {

void print(std::string_view text) {
  std::cout << text << std::flush;
}

Task<> run_matching(Owner& owner, std::string pattern) {
  const auto workspace = Workspace::open(".").value();
  const Selection selection{.grep = Regex::compile(pattern).value()};
  auto projects = workspace->load(selection);
  const RunOptions options;
  JsonReport report(print);
  Cancellation cancellation;
  const RunRequest request{*workspace, projects, selection, options, report, cancellation};
  if (const auto outcome = co_await run_tests(owner, request); !outcome) {
    report.on_warning(outcome.error().message);
  }
}

Task<> serve(std::istream& requests) {
  Owner owner(true);
  for (std::size_t count = 1;; ++count) {
    std::string line;
    co_await offload([&] { std::getline(requests, line); });
    if (!requests) {
      break;
    }
    if (line.empty()) {
      co_await owner.sessions.settle();
    } else {
      co_await run_matching(owner, line);
    }
    print(JsonObject().text("type", "ready").number("count", count).line());
  }
  co_await owner.sessions.close_all();
}

}  // namespace
}  // namespace assay

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  assay::reaper::take_over_if_asked(arguments);
  std::ifstream requests(count > 1 ? arguments[1] : "/dev/stdin");
  assay::run_loop(assay::serve(requests));
}
