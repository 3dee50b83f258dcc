#include "server/run_order.hpp"

#include "base/fs/paths.hpp"
#include "engine/flaky/hunt.hpp"
#include "report/run/json_report.hpp"
#include "server/settings.hpp"

namespace assay::server {
namespace {

bool is_list_of_names(const Json& list) {
  return list.is_array() &&
         std::ranges::none_of(list.items(), [](const Json& item) { return item.text().empty(); });
}

/// `true` stands for the project's own.
std::optional<std::string> baseline_in(const Json& value) {
  return value.is_true() || value.is_text() ? std::optional(value.text()) : std::nullopt;
}

Result<> read_benchmarking(const Json& params, Benchmarking& options) {
  for (const char* field : {"count", "gate"}) {
    if (!params[field].is_null() && !params[field].is_number()) {
      return fail("{} must be a number", field);
    }
  }
  options = {
      .count = params["count"].is_null() ? std::nullopt : std::optional(params["count"].integer()),
      .save = baseline_in(params["save"]),
      .against = baseline_in(params["against"]),
      .against_revision = params["againstRef"].text(),
      .gate = params["gate"].is_null() ? std::nullopt : std::optional(params["gate"].number()),
      .profile = params["profile"].text()};
  return options.check();
}

Result<std::optional<int>> number_in(const Json& params, std::string_view field, int high) {
  const Json value = params[field];
  if (value.is_null()) {
    return std::nullopt;
  }
  if (!value.is_number() || value.number() < 1 || value.number() > high ||
      value.number() != value.integer()) {
    return fail("{} must be a whole number from 1 to {}", field, high);
  }
  return value.integer();
}

/// What `run` has options of the same names for.
Result<> read_circumstances(const Json& params, RunOrder& order) {
  const auto seed = number_in(params, "seed", Shuffle::k_max_seed);
  const auto count = number_in(params, "repeat", Repetition::k_max_count);
  if (!seed || !count) {
    return fail(seed ? count.error() : seed.error());
  }
  if (*seed || params["shuffle"].is_true()) {
    order.options.shuffle = Shuffle::of(*seed, params["shuffle"].is_true());
  }
  if (*count || params["untilFail"].is_true()) {
    order.options.repetition = {.count = *count, .ends_at_failure = params["untilFail"].is_true()};
  }
  order.options.arguments = params["arguments"].texts();
  order.selection.tags = params["tags"].texts();
  order.selection.skipped_tags = params["skipTags"].texts();
  if (params["skip"].is_null()) {
    return {};
  }
  return name_pattern("skip", params["skip"].text()).map([&](Regex pattern) {
    order.selection.skip = std::move(pattern);
  });
}

Result<> read_purpose(const Json& params, std::string_view mode, RunOrder& order) {
  if (mode == "flaky") {
    order.selection.purpose = Purpose::test;
    std::optional<Duration> budget;
    return read_duration(params["for"], "for", budget).map([&] {
      order.work = std::bind_front(hunt_flaky_tests, budget.value_or(k_default_hunt_budget));
      order.is_hunt = true;
    });
  }
  if (mode == "bench") {
    order.selection.purpose = Purpose::bench;
    return read_benchmarking(params, order.options.bench);
  }
  order.selection.purpose = mode == "fuzz" ? Purpose::fuzz : Purpose::test;
  return read_duration(params["for"], "for", order.options.fuzz_budget);
}

}  // namespace

Result<RunOrder> read_run_order(const Json& params, std::string_view mode) {
  if (!is_one_of(mode, {"run", "debug", "coverage", "discover", "bench", "fuzz", "flaky"})) {
    return fail("mode must be run, debug, coverage, discover, bench, fuzz or flaky, not '{}'",
                mode);
  }
  for (const char* field : {"ids", "files", "exclude", "tags", "skipTags", "arguments"}) {
    if (!params[field].is_null() && !is_list_of_names(params[field])) {
      return fail("{} must be an array of strings that are not empty", field);
    }
  }
  RunOrder order{
      .selection = {.failed = params["failed"].is_true(), .excluded = params["exclude"].texts()},
      .options = {.updates_snapshots = params["updateSnapshots"].is_true(),
                  .only_discover = mode == "discover",
                  .records_coverage = mode == "coverage",
                  .records_per_test = mode == "coverage" && params["perTest"].is_true()},
      .name = params["run"].is_null() ? "" : params["run"].dump()};
  if (mode == "debug") {
    order.options.debugging = {
        .port = 0, .wait = true, .client_attaches = params["releases"].is_true()};
  }
  auto& selectors = order.selection.selectors;
  for (const std::string& id : params["ids"].texts()) {
    selectors.push_back({.text = id});
  }
  for (const std::string& file : params["files"].texts()) {
    selectors.push_back({.text = file, .path = normal_path(file)});
  }
  if (selectors.empty() && !(params["ids"].is_null() && params["files"].is_null())) {
    return fail("the selection is empty: leave out ids and files to run every test");
  }
  return read_circumstances(params, order)
      .and_then([&] { return read_purpose(params, mode, order); })
      .map([&] { return order; });
}

std::string shortfall_of(const RunOrder& order, const RunOutcome& outcome) {
  if (outcome.interrupted) {
    return "";
  }
  const std::string_view noun = noun_of(order.selection.purpose);
  if (!outcome.unmatched.empty()) {
    return fmt::format("no {} in the saved files matches '{}': save them, and try again", noun,
                       outcome.unmatched.front().text);
  }
  if (outcome.summary.total() > 0 || order.options.only_discover || outcome.has_spared ||
      order.selection.failed) {
    return "";
  }
  return why_nothing_runs(order.selection.purpose, outcome.absence);
}

JsonObject conclusion_of(const RunOrder& order, const RunOutcome& outcome) {
  JsonObject result;
  add_summary(result, outcome.summary);
  return result.flag("interrupted", outcome.interrupted)
      .text_or_null("shortfall", shortfall_of(order, outcome))
      .text_or_null("breach", outcome.breach.value_or(""));
}

}  // namespace assay::server
