// warm_owner FILE: holds the engine between runs, as a watcher does, for tests and benchmarks. The
// current folder is the workspace. Each line of FILE, a pipe, is a --grep to run with --json; an
// empty line waits for the spare hosts. After either, it prints {"type":"ready","count":N}.

#include <fstream>
#include <iostream>

#include "base/async/loop.hpp"
#include "base/process/reaper.hpp"
#include "base/text/json_object.hpp"
#include "engine/run/run.hpp"
#include "report/run/json_report.hpp"

namespace assay {
namespace {

void print(std::string_view text) {
  std::cout << text << std::flush;
}

Task<> run_matching(WarmState& warm_state, std::string pattern) {
  const auto workspace = Workspace::open(".").value();
  const Selection selection{.grep = Regex::compile(pattern).value()};
  auto projects = workspace->load(selection);
  const RunOptions options;
  JsonReport report(print);
  Cancellation cancellation;
  const RunRequest request{*workspace, projects, selection, options, report, cancellation};
  if (const auto outcome = co_await run_tests(warm_state, request); !outcome) {
    report.on_warning(outcome.error().message);
  }
}

Task<> serve(std::istream& requests) {
  WarmState warm_state(true);
  for (std::size_t count = 1;; ++count) {
    std::string line;
    co_await offload([&] { std::getline(requests, line); });
    if (!requests) {
      break;
    }
    if (line.empty()) {
      co_await warm_state.sessions.settle();
    } else {
      co_await run_matching(warm_state, line);
    }
    print(JsonObject().text("type", "ready").number("count", count).line());
  }
  co_await warm_state.sessions.close_all();
}

}  // namespace
}  // namespace assay

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  assay::reaper::take_over_if_asked(arguments);
  std::ifstream requests(count > 1 ? arguments[1] : "/dev/stdin");
  assay::run_loop(assay::serve(requests));
}
