#include "ecosystems/javascript/coverage/traces.hpp"

#include <span>
#include <unordered_set>

#include "base/fs/paths.hpp"
#include "base/text/json.hpp"
#include "ecosystems/javascript/coverage/source_rules.hpp"

namespace assay::javascript {
namespace {

std::vector<int> integers_in(const Json& array) {
  std::vector<int> numbers;
  std::ranges::transform(array.items(), std::back_inserter(numbers), [](const Json& each) {
    return static_cast<int>(std::min(each.number(), 1e9));
  });
  return numbers;
}

/// Calls `take` on each whole row of a flat table.
template <class Take>
void for_each_row(const Json& table, std::size_t width, const Take& take) {
  const std::vector<int> numbers = integers_in(table);
  for (std::size_t at = 0; at + width <= numbers.size(); at += width) {
    take(std::span(numbers).subspan(at, width));
  }
}

Region region_in(Region::Type type, std::span<const int> row) {
  return {.type = type,
          .start = {row[0], row[1]},
          .end = {row[2], row[3]},
          .count = static_cast<std::uint64_t>(row[4])};
}

Regions regions_of_source(const Json& source, bool has_all_lines) {
  using enum Region::Type;
  Regions regions;
  for (int line = has_all_lines ? source["length"].integer() : 0; line > 0; --line) {
    regions.push_back(Region::of_line(statement, line, 0));
  }
  for_each_row(source["lines"], 2,
               [&](auto row) { regions.push_back(Region::of_line(statement, row[0], row[1])); });
  for_each_row(source["branches"], 2, [&](auto row) {
    regions.push_back(
        {.type = branch, .start = {row[0], row[1]}, .end = {row[0], Position::k_line_end}});
  });
  for_each_row(source["stretches"], 5,
               [&](auto row) { regions.push_back(region_in(stretch, row)); });
  for (const Json& entry : source["functions"].items()) {
    for_each_row(entry["place"], 5, [&](auto row) {
      regions.emplace_back(region_in(function, row)).name = entry["name"].text();
    });
  }
  return regions;
}

Nodes nodes_named(const Json& numbers, const Nodes& nodes) {
  Nodes named;
  for (const int number : integers_in(numbers)) {
    if (number >= 0 && number < std::ssize(nodes) && nodes[number] != nullptr) {
      named.push_back(nodes[number]);
    }
  }
  return named;
}

/// What a file does as it loads can be for any test, and so can what has no place.
Nodes owners_of(const Json& trace, const Nodes& started, const Nodes& nodes) {
  if (trace["tests"].exists()) {
    return nodes_named(trace["tests"], nodes);
  }
  const int number = trace["group"].is_number() ? trace["group"].integer() : -1;
  const Node* group = number >= 0 && number < std::ssize(nodes) ? nodes[number] : nullptr;
  Nodes tests = started;
  if (group != nullptr && group->key != group->location.file) {
    std::erase_if(tests, [&](const Node* test) { return !test->is_within(*group); });
  }
  return tests;
}

}  // namespace

Result<RecordedTraces> read_traces(const std::string& file, const Nodes& nodes,
                                   const Project& project, const std::string& root) {
  const Result<Json> json =
      read_file(file).and_then([](const auto& text) { return Json::parse(text); });
  if (!json) {
    return fail(json.error());
  }
  const std::unordered_set<std::string_view> sources(project.sources.begin(),
                                                     project.sources.end());
  const Nodes started = nodes_named((*json)["tests"], nodes);
  RecordedTraces recorded;
  std::unordered_set<std::string> seen;
  // All that ran outside tests and hooks makes one recording.
  std::map<std::pair<Nodes, bool>, ProcessTrace> traces;
  for (const Json& entry : (*json)["traces"].items()) {
    const Nodes tests = owners_of(entry, started, nodes);
    ProcessTrace& trace = traces[{tests, entry["counts"].is_true()}];
    trace.starts_programs = trace.starts_programs || entry["isOpaque"].is_true();
    auto& coverage = trace.coverage ? *trace.coverage : trace.coverage.emplace();
    for (const Json& source : entry["sources"].items()) {
      const std::string name = shorten_path(source["file"].text(), root);
      const bool is_new = seen.insert(name).second;
      if (sources.contains(name) || !is_compiled_output(root, name)) {
        coverage.push_back({name, regions_of_source(source, is_new)});
      } else {
        trace.starts_programs = true;
        if (is_new) {
          recorded.unmapped.push_back(name);
        }
      }
    }
  }
  for (auto& [key, trace] : traces) {
    std::tie(trace.tests, trace.counts) = key;
    trace.is_per_test = true;
    recorded.traces.push_back(std::move(trace));
  }
  return recorded;
}

}  // namespace assay::javascript
