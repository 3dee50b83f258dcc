// What `jest --json` writes, and Vitest's JSON reporter too.
#include "importers/formats.hpp"

namespace assay::readers {
namespace {

std::optional<Verdict> jest_verdict(std::string_view status) {
  if (is_one_of(status, {"passed", "failed"})) {
    return verdict_named(status);
  }
  return is_one_of(status, {"pending", "skipped", "todo", "disabled"})
             ? std::optional(Verdict::skipped)
             : std::nullopt;
}

Result<> read_jest_file(const Json& file, ImportedRun& report) {
  const std::string path = file["name"].text();
  bool has_failure = false;
  for (const Json& test : file["assertionResults"].items()) {
    const auto verdict = jest_verdict(test["status"].text());
    if (!verdict) {
      return damage(1, "'{}' is no status", test["status"].text());
    }
    has_failure = has_failure || is_bad(*verdict);
    Strings suites = test["ancestorTitles"].texts();
    // Vitest counts the file among the suites of a type test.
    if (test["meta"]["typecheck"].is_true() && !suites.empty() &&
        path.ends_with("/" + suites.front())) {
      suites.erase(suites.begin());
    }
    const std::string suite = join(suites, " ");
    const std::string title = test["title"].text();
    report.tests.push_back(
        {.name = {.name = suite.empty() ? title : fmt::format("{} {}", suite, title),
                  .origin = path},
         .path = {suite.empty() ? path : suite, title},
         .result = {.verdict = *verdict,
                    .duration = duration_of(test["duration"].number() / 1000),
                    .message = message_of("", join(test["failureMessages"].texts(), "\n"))}});
  }
  // As when it does not load.
  if (file["status"].text() == "failed" && !has_failure) {
    report.tests.push_back(
        {.name = {.suite = path},
         .path = {path},
         .kind = Kind::group,
         .result = TestResult::errored(Reason::crash, message_of("", file["message"].text()))});
  }
  return {};
}

}  // namespace

bool is_jest_report(std::string_view text) {
  return consume(text, "{") && trim(text).starts_with("\"num");
}

Result<ImportedRun> read_jest(std::string_view text) {
  const Result<Json> json = Json::parse(text);
  if (!json || !(*json)["testResults"].exists()) {
    return damage(1, "{}", json ? "this JSON has no testResults" : json.error().message);
  }
  ImportedRun report;
  for (const Json& file : (*json)["testResults"].items()) {
    if (const Result<> done = read_jest_file(file, report); !done) {
      return fail(done.error());
    }
  }
  return report;
}

}  // namespace assay::readers
