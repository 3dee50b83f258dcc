#include "ecosystems/cmake/ctest/units.hpp"

#include <algorithm>
#include <cstdint>
#include <map>
#include <numeric>
#include <set>
#include <unordered_set>

namespace assay::cmake {
namespace {

using namespace std::chrono_literals;

/// A batch is not split into parts that take less than this.
constexpr Duration k_least_part = 100ms;

const Properties& properties_of(const Unit& unit) {
  return unit.how.entry->properties;
}

bool shares_any(const Strings& names, const std::set<std::string>& others) {
  return std::ranges::any_of(names, [&](const std::string& name) { return others.contains(name); });
}

/// Fixtures can need fixtures, so this goes on until nothing is added.
std::unordered_set<const Node*> with_fixtures(const RegisteredTests& registered,
                                              const Nodes& selected) {
  std::unordered_set<const Node*> wanted;
  for (const Node* test : selected) {
    wanted.insert(&top_level_test(*test));
  }
  std::set<std::string> needed;
  for (bool grew = true; grew;) {
    const std::size_t before = wanted.size() + needed.size();
    for (const RegisteredTest& test : registered) {
      const Properties& properties = test.entry->properties;
      if (shares_any(properties.fixtures_set_up, needed) ||
          shares_any(properties.fixtures_cleaned_up, needed)) {
        wanted.insert(test.node);
      }
      if (!properties.disabled && wanted.contains(test.node)) {
        needed.insert(properties.fixtures_required.begin(), properties.fixtures_required.end());
      }
    }
    grew = wanted.size() + needed.size() > before && !needed.empty();
  }
  return wanted;
}

/// Only tests that CTest itself would run side by side may be split. Neighbours stay together, so
/// that few suites are set up twice.
void add_parts(const Unit& whole, int parallelism, std::vector<Unit>& units) {
  const Duration total = expected_duration(whole.tests);
  const Properties& properties = properties_of(whole);
  const bool can_split = whole.how.program->is_discovered && properties.locks.empty() &&
                         !properties.run_serial && !properties.disabled;
  const auto parts = can_split ? std::clamp<std::int64_t>(total / k_least_part, 1, parallelism) : 1;
  Duration before{};
  std::int64_t current = -1;
  for (const Node* test : whole.tests) {
    const Duration own = test->expected_duration();
    const auto part = std::min(parts - 1, (before + own / 2) * parts / (total + 1ns));
    if (std::exchange(current, part) != part) {
      units.push_back({.how = whole.how});
    }
    units.back().tests.push_back(test);
    before += own;
  }
}

void link(const RegisteredTests& registered, std::vector<Unit>& units) {
  std::unordered_map<const Node*, const CTestEntry*> entries;
  for (const RegisteredTest& test : registered) {
    entries[test.node] = test.entry;
  }
  using Index = std::map<std::string, std::set<std::size_t>>;
  Index by_name;
  Index setting_up;
  Index requiring;
  for (std::size_t index = 0; index < units.size(); ++index) {
    for (const Node* test : units[index].tests) {
      by_name[entries.at(&top_level_test(*test))->name].insert(index);
    }
    for (const std::string& fixture : properties_of(units[index]).fixtures_set_up) {
      setting_up[fixture].insert(index);
    }
    for (const std::string& fixture : properties_of(units[index]).fixtures_required) {
      requiring[fixture].insert(index);
    }
  }
  const auto gather = [](Index& index, const Strings& names, std::set<std::size_t>& found) {
    for (const std::string& name : names) {
      found.insert(index[name].begin(), index[name].end());
    }
  };
  for (Unit& unit : units) {
    const Properties& properties = properties_of(unit);
    std::set<std::size_t> before;
    gather(setting_up, properties.fixtures_required, before);
    for (const std::size_t index : before) {
      unit.set_up_by.push_back(units[index].tests.front());
    }
    gather(by_name, properties.depends, before);
    gather(setting_up, properties.fixtures_cleaned_up, before);
    gather(requiring, properties.fixtures_cleaned_up, before);
    unit.after.assign(before.begin(), before.end());
  }
}

/// Drops the dependency that closes each cycle, which would otherwise never end. Gives the name of
/// a test in one, if there was any.
std::string break_cycles(std::vector<Unit>& units) {
  std::string culprit;
  enum class Visit : std::uint8_t { not_yet, under_way, done };
  std::vector<Visit> visits(units.size(), Visit::not_yet);
  const auto visit = [&](const auto& self, std::size_t index) -> void {
    if (visits[index] != Visit::not_yet) {
      return;
    }
    visits[index] = Visit::under_way;
    std::erase_if(units[index].after, [&](std::size_t other) {
      self(self, other);
      if (visits[other] == Visit::under_way && other != index) {
        culprit = units[index].how.entry->name;
      }
      return visits[other] == Visit::under_way;
    });
    visits[index] = Visit::done;
  };
  for (std::size_t index = 0; index < units.size(); ++index) {
    visit(visit, index);
  }
  return culprit;
}

/// The costliest go first, each after those that it waits for. Side by side, those of one cost are
/// left to go by their last durations.
void rank_units(std::vector<Unit>& units, bool is_serial) {
  std::vector<std::size_t> order(units.size());
  std::iota(order.begin(), order.end(), 0);
  const auto cost_of = [&](std::size_t index) { return properties_of(units[index]).cost; };
  std::ranges::stable_sort(order, std::greater(), cost_of);
  std::size_t last = 1;
  const auto visit = [&](const auto& self, Unit& unit) -> void {
    if (unit.rank == 0) {
      std::ranges::for_each(unit.after, [&](std::size_t other) { self(self, units[other]); });
      unit.rank = is_serial ? ++last : last;
    }
  };
  for (std::size_t at = 0; at < order.size(); ++at) {
    last += at > 0 && cost_of(order[at]) != cost_of(order[at - 1]) ? 1 : 0;
    visit(visit, units[order[at]]);
  }
}

}  // namespace

Result<std::vector<Unit>> plan_units(const RegisteredTests& registered, const Nodes& selected,
                                     Pace pace) {
  const auto wanted = with_fixtures(registered, selected);
  std::unordered_map<const Node*, Nodes> parts;
  for (const Node* test : selected) {
    parts[&top_level_test(*test)].push_back(test);
  }
  std::vector<Unit> batches;
  std::map<std::pair<const Runner*, Properties>, std::size_t> shared_batches;
  std::unordered_map<const CTestEntry*, std::size_t> own_batches;
  for (const RegisteredTest& test : registered) {
    if (!wanted.contains(test.node)) {
      continue;
    }
    std::size_t index = batches.size();
    if (test.runner && pace.shares_processes) {
      index = shared_batches.try_emplace({test.runner.get(), test.entry->properties}, index)
                  .first->second;
    } else if (test.runner) {
      index = own_batches.try_emplace(test.entry, index).first->second;
    }
    if (index == batches.size()) {
      batches.push_back({.how = test});
    }
    // One that was not selected comes along as a fixture's step.
    const Nodes& own = parts.try_emplace(test.node, Nodes{test.node}).first->second;
    batches[index].tests.insert(batches[index].tests.end(), own.begin(), own.end());
  }
  std::vector<Unit> units;
  for (const Unit& batch : batches) {
    add_parts(batch, pace.shares_processes ? pace.jobs : 1, units);
  }
  link(registered, units);
  // Batches can wait for each other where their cases do not.
  if (const std::string culprit = break_cycles(units); !culprit.empty() && !pace.shares_processes) {
    return fail("the DEPENDS or fixtures of {} form a cycle, so CTest would run no test", culprit);
  }
  rank_units(units, pace.jobs == 1);
  return units;
}

}  // namespace assay::cmake
