// warm_owner FILE: holds the engine between runs, as a watcher does, for tests and benchmarks. The
// current folder is the workspace. Each line of FILE, a pipe, is a --grep to run with --json; an
// empty line waits for the spare hosts. After either, it prints {"type":"ready","count":N}.

#include <fstream>
#include <iostream>

#include "base/async/loop.hpp"
#include "base/linux/reaper.hpp"
#include "base/text/json_object.hpp"
#include "engine/service.hpp"
#include "report/run/json_report.hpp"

namespace assay {
namespace {

void print(std::string_view text) {
  std::cout << text << std::flush;
}

Task<> run_matching(Service& service, std::string pattern) {
  RunRequest request{.folder = ".",
                     .environment = own_environment(),
                     .selection = {.grep = Regex::compile(pattern).value()}};
  JsonReport report(print);
  Cancellation cancellation;
  const Result<RunOutcome> outcome = co_await service.run(std::move(request), report, cancellation);
  if (!outcome) {
    report.on_warning(outcome.error().message);
  }
}

Task<> serve(std::istream& requests) {
  Service service(true);
  for (std::size_t count = 1;; ++count) {
    std::string line;
    co_await offload([&] { std::getline(requests, line); });
    if (!requests) {
      break;
    }
    if (line.empty()) {
      co_await service.sessions().settle();
    } else {
      co_await run_matching(service, line);
    }
    print(JsonObject().text("type", "ready").number("count", count).line());
  }
  co_await service.sessions().close_all();
}

}  // namespace
}  // namespace assay

int main(int count, char** arguments) {  // NOLINT(bugprone-exception-escape)
  assay::reaper::take_over_if_asked(arguments);
  std::ifstream requests(count > 1 ? arguments[1] : "/dev/stdin");
  assay::run_loop(assay::serve(requests));
}
