#include "server/bench_notes.hpp"

#include <algorithm>

#include "base/text/unicode.hpp"
#include "report/bench/measurement_text.hpp"

namespace assay::server {
namespace {

constexpr std::size_t k_max_annotations = 3;
constexpr std::size_t k_max_trends = 20;

struct Measured {
  /// Below the benchmark that was asked about, with ": " after it.
  std::string prefix;
  const std::vector<PastMeasurement>* trend;
};

/// Null if it was never measured on this platform.
const std::vector<PastMeasurement>* trend_of(const Node& benchmark, const LiveProject& project) {
  const auto found = project.saved.trends->find(benchmark.id);
  return found == project.saved.trends->end() ? nullptr : &found->second;
}

void gather_measured(const Node& node, const std::string& name, const LiveProject& project,
                     std::vector<Measured>& found) {
  if (const auto* trend = trend_of(node, project)) {
    found.push_back({name.empty() ? "" : printable(name) + ": ", trend});
  }
  for (const Node* child : node.children) {
    gather_measured(*child, name.empty() ? child->label : name + "/" + child->label, project,
                    found);
  }
}

bool is_of_older_code(const PastMeasurement& past, const LiveProject& project) {
  return project.saved.stale_inputs.at(past.inputs);
}

std::string when_text(const PastMeasurement& past, const LiveProject& project) {
  return age_text(WallClock::now() - past.time) +
         (is_of_older_code(past, project) ? ", stale" : "");
}

}  // namespace

Strings annotations_of(const Nodes& benchmarks, const LiveProject& project) {
  std::vector<Measured> found;
  for (const Node* benchmark : benchmarks) {
    gather_measured(*benchmark, "", project, found);
  }
  // A line has room for few, so changes go first.
  std::ranges::stable_partition(
      found, [](const Measured& each) { return !change_text(each.trend->back().delta).empty(); });
  Strings titles;
  for (const auto& [prefix, trend] : found) {
    if (titles.size() == k_max_annotations) {
      titles.push_back(fmt::format("and {} more", found.size() - k_max_annotations));
      break;
    }
    const PastMeasurement& last = trend->back();
    const std::string change = change_text(last.delta);
    titles.push_back(fmt::format("{}{}{}{} — {}", prefix, numbers_text(last.samples),
                                 change.empty() ? "" : " · ", change, when_text(last, project)));
  }
  return titles;
}

std::string trends_of(const Node& benchmark, const LiveProject& project) {
  std::vector<Measured> found;
  gather_measured(benchmark, "", project, found);
  Strings lines;
  for (std::size_t index = 0; index < std::min(found.size(), k_max_trends); ++index) {
    const auto& [prefix, trend] = found[index];
    const PastMeasurement& last = trend->back();
    lines.push_back(fmt::format("{}{} ({}, {})", prefix, numbers_text(last.samples),
                                count_of(last.samples.size(), "sample"), when_text(last, project)));
    if (const std::optional<Delta>& delta = last.delta) {
      lines.push_back(delta_text(*delta));
    }
    if (const std::string bars = sparkline(*trend); !bars.empty()) {
      lines.push_back(fmt::format("last {} runs: {}", trend->size(), bars));
    }
  }
  if (found.size() > k_max_trends) {
    lines.push_back(fmt::format("and {} more", found.size() - k_max_trends));
  }
  return join(lines, "\n");
}

std::string breach_of(const Node& benchmark, const LiveProject& project) {
  const auto* trend = trend_of(benchmark, project);
  if (trend == nullptr || is_of_older_code(trend->back(), project)) {
    return "";
  }
  // A later run that has compared nothing does not clear it.
  std::string breach;
  for (const PastMeasurement& past : *trend) {
    if (const std::optional<Delta>& delta = past.delta; delta && delta->p) {
      const bool holds = delta->breaches_gate() && past.inputs == trend->back().inputs;
      breach = holds ? delta->breach(benchmark.path()) : "";
    }
  }
  return breach;
}

}  // namespace assay::server
