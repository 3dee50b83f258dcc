#include "ecosystems/go/project/test_flags.hpp"

#include <algorithm>
#include <map>

namespace assay::go {
namespace {

/// With what does their work.
const std::map<std::string_view, std::string_view>& foreign_flags() {
  static const std::map<std::string_view, std::string_view> flags{
      {"bench", "`assay bench --grep`"},
      {"coverprofile", "`assay run --coverage` and `assay coverage --format go`"},
      {"fuzz", "`assay fuzz --grep`"},
      {"fuzztime", "`assay fuzz --for`"},
      {"list", "`assay list --grep`"}};
  return flags;
}

bool needs_value(std::string_view name) {
  return is_one_of(name, {"run", "skip", "count", "timeout"}) || foreign_flags().contains(name);
}

/// False for a flag that the binary is to get as it is. It then refuses a wrong value itself.
bool take_flag(std::string_view name, std::string_view value, TestFlags& flags) {
  if (name == "run" || name == "skip") {
    (name == "run" ? flags.run : flags.skip) = value;
  } else if (name == "count") {
    flags.count = parse_int(value).value_or(1);
    return parse_int(value).has_value();
  } else if (name == "timeout") {
    // The go command prints a duration of less than a millisecond, or of none, in its own way.
    flags.timeout = parse_duration(value).value_or(Duration::zero());
  } else if (name == "failfast") {
    flags.fails_fast = is_one_of(lowercase(value), {"", "1", "t", "true"});
  } else if (name == "gocoverdir") {
    flags.counts_coverage = true;
  } else if (foreign_flags().contains(name)) {
    flags.foreign.emplace_back(name);
  } else {
    flags.varies_processors = flags.varies_processors || (name == "cpu" && contains(value, ","));
    return is_one_of(name, {"v", "paniconexit0", "testlogfile"});
  }
  return true;
}

}  // namespace

TestFlags TestFlags::of(const Strings& printed) {
  TestFlags flags;
  for (std::size_t index = 0; index < printed.size(); ++index) {
    std::string_view name = printed[index];
    if (!consume(name, "-test.") && !consume(name, "--test.")) {
      flags.passed_on.push_back(printed[index]);
      continue;
    }
    const auto sign = name.find('=');
    std::string_view value = sign == std::string_view::npos ? "" : name.substr(sign + 1);
    name = name.substr(0, sign);
    // After -args, a value can be a word of its own.
    const bool is_apart =
        sign == std::string_view::npos && needs_value(name) && index + 1 < printed.size();
    value = is_apart ? printed[++index] : value;
    if (!take_flag(name, value, flags)) {
      flags.passed_on.push_back(is_apart ? fmt::format("-test.{}={}", name, value)
                                         : printed[index]);
    }
  }
  return flags;
}

Strings TestFlags::unheeded(bool runs_tests) const {
  Strings warnings;
  const auto add = [&](std::string_view name, std::string_view remedy) {
    warnings.push_back(fmt::format("the Go flag -{} has no effect here: use {}", name, remedy));
  };
  for (const std::string& name : foreign) {
    // assay gives -fuzz to the go command itself.
    if (runs_tests || name != "fuzz") {
      add(name, foreign_flags().at(name));
    }
  }
  if (!runs_tests && count != 1) {
    add("count", "`assay bench --count`");
  }
  if (!runs_tests && !skip.empty()) {
    add("skip", "a narrower selection");
  }
  return warnings;
}

}  // namespace assay::go
