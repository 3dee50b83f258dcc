#include "cli/arguments.hpp"

#include <limits>

#include "cli/options.hpp"
#include "engine/workspace/config.hpp"
#include "smoke/settings.hpp"

namespace assay::cli {
namespace {

std::optional<double> percent_in(std::string_view text) {
  return parse_real(text.substr(0, text.size() - (text.ends_with('%') ? 1 : 0)));
}

Result<> read_duration(const std::optional<std::string>& text, std::string_view flag,
                       std::optional<Duration>& duration) {
  if (!text) {
    return {};
  }
  return parse_duration(*text)
      .map([&](Duration read) { duration = read; })
      .map_error(
          [&](const Error& error) { return Error{fmt::format("{}: {}", flag, error.message)}; });
}

Result<> read_number(const std::optional<std::string>& text, std::string_view flag, int low,
                     int high, std::optional<int>& number) {
  if (text) {
    number = parse_int(*text);
    if (number < low || number > high) {
      return fail("{} must be a whole number from {} to {}, not '{}'", flag, low, high, *text);
    }
  }
  return {};
}

Result<> check(const Unchecked& unchecked, RunOptions& options) {
  return read_duration(unchecked.timeout, "--timeout", options.timeout)
      .and_then([&] {
        return read_number(unchecked.retries, "--retries", 0, k_max_retries, options.retries);
      })
      .and_then([&] { return read_number(unchecked.jobs, "-j", 1, k_max_jobs, options.jobs); });
}

Result<> check_overrides(const Unchecked& unchecked, Arguments& arguments) {
  Strings assignments = unchecked.assignments;
  for (const std::string& variable : unchecked.variables) {
    if (!contains(variable, "=") || variable.starts_with('=')) {
      return fail("--env takes NAME=VALUE, not '{}'", variable);
    }
    assignments.push_back("env." + variable);
  }
  return parse_assignments(assignments).map([&](Config read) {
    arguments.overrides = std::move(read);
  });
}

Result<> check_order(const Unchecked& unchecked, RunOptions& options) {
  std::optional<int> seed;
  return read_number(unchecked.seed, "--seed", 1, Shuffle::k_max_seed, seed).map([&] {
    if (seed || unchecked.shuffle) {
      options.shuffle = Shuffle::of(seed, unchecked.shuffle);
    }
  });
}

Result<> check_repetition(const Unchecked& unchecked, RunOptions& options) {
  if (!unchecked.repeat && !unchecked.budget && !unchecked.until_fail) {
    return {};
  }
  if (unchecked.retries || options.records_coverage) {
    return fail("a repeated run counts each failure and records no coverage: leave out {}",
                unchecked.retries ? "--retries" : "--coverage");
  }
  Repetition& repetition = options.repetition.emplace();
  repetition.ends_at_failure = unchecked.until_fail;
  return read_number(unchecked.repeat, "--repeat", 1, Repetition::k_max_count, repetition.count)
      .and_then([&] { return read_duration(unchecked.budget, "--for", repetition.duration); })
      .map([&] {
        if (repetition.duration == Duration::zero()) {
          repetition.duration.reset();
        }
      });
}

/// `--for` is the time for a search, or for repeating.
Result<> check_budget(const Unchecked& unchecked, std::string_view command, Arguments& arguments) {
  if (command == "flaky") {
    return read_duration(unchecked.budget, "--for", arguments.hunt_budget);
  }
  return command == "fuzz" ? read_duration(unchecked.budget, "--for", arguments.run.fuzz_budget)
                           : check_repetition(unchecked, arguments.run);
}

Result<> check_narrowing(const Unchecked& unchecked, Arguments& arguments) {
  RunOptions& options = arguments.run;
  if (const auto& text = unchecked.min_coverage) {
    const double minimum = percent_in(*text).value_or(-1);
    if (!is_percentage(minimum)) {
      return fail("--min-coverage must be a number from 0 to 100, not '{}'", *text);
    }
    options.min_coverage = minimum;
    options.records_coverage = true;
  }
  options.records_coverage = options.records_coverage || options.records_per_test;
  if (unchecked.since == "") {
    return fail("--since is empty: give a git revision, such as HEAD or origin/main");
  }
  if (unchecked.affected || unchecked.since) {
    options.affected = {.since = unchecked.since.value_or("")};
  } else if (arguments.explains && arguments.command == Arguments::Command::run) {
    return fail("--explain says why --affected or --since chooses a test: add one of them");
  }
  return {};
}

Result<> check_sharding(const Unchecked& unchecked, Arguments& arguments) {
  if (!unchecked.shard) {
    return arguments.timings ? fail("--timings evens out shards: add --shard") : Result<>();
  }
  if (arguments.failed || (unchecked.affected && !unchecked.since)) {
    return fail(
        "{} goes by one machine's results, so shards would not fit together: leave it out, or use "
        "--since",
        arguments.failed ? "--failed" : "--affected");
  }
  if (unchecked.min_coverage) {
    return fail(
        "a shard has only a part of the coverage: import every shard's, then use `assay coverage "
        "--min-coverage`");
  }
  // For the same reason, that of assay.toml does not apply.
  arguments.run.min_coverage = 0;
  return parse_shard(*unchecked.shard, own_environment())
      .map([&](Shard shard) { arguments.shard = shard; })
      .map_error([](const Error& why) { return Error{"--shard: " + why.message}; });
}

Result<> check_benchmarking(const Unchecked& unchecked, Arguments& arguments) {
  Benchmarking& options = arguments.run.bench;
  const std::string format = arguments.format.value_or("json");
  if (!is_one_of(format, {"text", "json", "benchstat"}) || (arguments.json && format != "json")) {
    return fail("--format must be text, json or benchstat, without --json, not '{}'", format);
  }
  arguments.json = arguments.json || arguments.format == "json";
  if (const auto& text = unchecked.gate) {
    options.gate = percent_in(*text);
    if (!options.gate) {
      return fail("--gate must be a number of percent, such as 5, not '{}'", *text);
    }
  }
  if (unchecked.against_ref == "" || unchecked.profile == "") {
    return fail("{} is empty: give it a value, or leave it out",
                unchecked.profile == "" ? "--profile" : "--against-ref");
  }
  options.against_revision = unchecked.against_ref.value_or("");
  options.profile = unchecked.profile.value_or("");
  return read_number(unchecked.count, "--count", 1, Benchmarking::k_max_count, options.count)
      .and_then([&] { return options.check(); });
}

Purpose purpose_of(std::string_view command) {
  if (is_one_of(command, {"bench", "fuzz"})) {
    return command == "bench" ? Purpose::bench : Purpose::fuzz;
  }
  return is_one_of(command, {"run", "watch", "debug", "flaky", "verify"}) ? Purpose::test
                                                                          : Purpose::look;
}

Result<> check_debugging(const Unchecked& unchecked, RunOptions& options) {
  std::optional<int> port;
  return read_number(unchecked.port, "--port", 0, std::numeric_limits<std::uint16_t>::max(), port)
      .map([&] { options.debugging = {port, unchecked.wait}; });
}

/// Some services set it to their name.
bool is_in_ci() {
  return !is_one_of(lowercase(value_of(own_environment(), "CI")), {"", "0", "false"});
}

Result<> complete(const Unchecked& unchecked, std::string_view command, Arguments& arguments) {
  if (unchecked.ci == true && arguments.run.updates_snapshots) {
    return fail("snapshots are read-only under --ci: leave out --ci or --update-snapshots");
  }
  if (!arguments.marker && arguments.has_selection()) {
    arguments.marker = Marker::focus;
  }
  arguments.purpose = purpose_of(command);
  arguments.ci = unchecked.ci.value_or(arguments.purpose != Purpose::look && is_in_ci());
  arguments.run.forbid_focus = arguments.run.forbid_focus || arguments.ci;
  // As in Jest and Vitest, asking for an update counts for more than the variable.
  arguments.run.is_ci = arguments.ci && !arguments.run.updates_snapshots ? true : unchecked.ci;
  if (const auto& text = unchecked.call_limit) {
    const Result<Duration> limit = smoke::parse_call_limit(*text);
    if (!limit) {
      return fail("--timeout {}", limit.error().message);
    }
    arguments.smoke.options.timeout = *limit;
  }
  return check(unchecked, arguments.run)
      .and_then([&] { return check_narrowing(unchecked, arguments); })
      .and_then([&] { return check_overrides(unchecked, arguments); })
      .and_then([&] { return check_order(unchecked, arguments.run); })
      .and_then([&] { return check_budget(unchecked, command, arguments); })
      .and_then([&] { return check_sharding(unchecked, arguments); })
      .and_then([&] {
        return command == "debug" ? check_debugging(unchecked, arguments.run) : Result<>();
      })
      .and_then([&] {
        return command == "bench" ? check_benchmarking(unchecked, arguments) : Result<>();
      });
}

}  // namespace

Result<Arguments> parse_arguments(int argc, const char* const* argv) {
  Result<GivenOptions> given = read_options(argc, argv);
  if (!given) {
    return fail(given.error());
  }
  if (given->arguments.command == Arguments::Command::print) {
    return given->arguments;
  }
  return complete(given->unchecked, given->command_name, given->arguments).map([&] {
    return given->arguments;
  });
}

}  // namespace assay::cli
