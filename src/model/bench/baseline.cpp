#include "model/bench/baseline.hpp"

#include <algorithm>
#include <cmath>
#include <tuple>

#include "base/fs/paths.hpp"
#include "base/text/json.hpp"
#include "base/text/json_object.hpp"
#include "base/text/regex.hpp"

namespace assay {
namespace {

constexpr int k_baseline_version = 1;

std::string_view suite_part(std::string_view name) {
  const auto slash = name.find('/');
  name = name.substr(0, slash == std::string_view::npos ? 0 : slash);
  consume(name, "Benchmark");
  return name;
}

std::string_view below_suite(std::string_view name) {
  return name.substr(name.find('/') + 1);
}

/// Before v1.34, gotest gave a sub-benchmark only the last part of its name.
bool is_entry_of(const Baseline::Entry& entry, const Measurement& measurement,
                 bool takes_last_part) {
  const std::string& name = measurement.name;
  if (entry.package != measurement.package || entry.suite != suite_part(name)) {
    return false;
  }
  if (!entry.full_name.empty()) {
    return entry.full_name == name;
  }
  const bool is_deep = contains(below_suite(name), "/");
  return (is_deep && entry.name == below_suite(name)) ||
         (takes_last_part && entry.name == name_of(name));
}

Result<Baseline::Entry> entry_in(const Json& result) {
  Baseline::Entry entry{result["package"].text(), result["suite"].text(), result["name"].text(),
                        result["fullName"].text(), samples_in(result["samples"])};
  if (!result["package"].is_text() || !result["name"].is_text() || entry.samples.empty()) {
    return fail("one of its results lacks a package, a name or samples");
  }
  for (Sample& sample : entry.samples) {
    const auto time = sample.values.find(k_time_unit);
    if (time == sample.values.end() || time->second < 0) {
      return fail("a sample of {} has no nsPerOp that is a time", entry.name);
    }
    if (time->second == 0) {
      sample.values.erase(time);
    }
  }
  return entry;
}

/// gotest needs a time, and reads the counts as whole numbers.
Samples as_gotest_takes(Samples samples) {
  for (Sample& sample : samples) {
    sample.values.emplace(k_time_unit, 0);
    for (auto& [unit, value] : sample.values) {
      value = is_one_of(unit, {k_bytes_unit, k_allocations_unit}) ? std::round(value) : value;
    }
  }
  return samples;
}

}  // namespace

Result<Baseline> Baseline::parse(std::string_view text) {
  const Result<Json> document = Json::parse(text);
  if (!document) {
    return fail(document.error());
  }
  const Json json = (*document)["baseline"].is_object() ? (*document)["baseline"] : *document;
  const Json results = json["results"];
  if (json["schemaVersion"].is_number() && json["schemaVersion"].number() != k_baseline_version) {
    return fail("its schemaVersion is {}, and assay reads {}", json["schemaVersion"].dump(),
                k_baseline_version);
  }
  Baseline baseline{json["goVersion"].text(), {json["goos"].text(), json["goarch"].text()}};
  if (!json["schemaVersion"].is_number() || baseline.platform.os.empty() ||
      baseline.platform.architecture.empty() || !results.exists() ||
      !(results.is_array() || results.is_null())) {
    return fail("it lacks one of schemaVersion, goos, goarch and results");
  }
  for (const Json& result : results.items()) {
    Result<Entry> entry = entry_in(result);
    if (!entry) {
      return fail(entry.error());
    }
    baseline.entries.push_back(std::move(*entry));
  }
  return baseline;
}

bool Baseline::is_one(std::string_view text) {
  static const Regex start(
      R"(^\s*\{\s*"schemaVersion":\s*1,\s*"createdAt":\s*"[^"]*",\s*"goVersion":)");
  return parse(text) || start.found_in(without_bom(text));
}

std::string Baseline::text(WallTime now) const {
  std::vector<Entry> sorted = entries;
  std::ranges::sort(sorted, {}, [](const Entry& entry) {
    return std::tie(entry.package, entry.suite, entry.name, entry.full_name);
  });
  Strings lines;
  lines.reserve(sorted.size());
  for (const Entry& entry : sorted) {
    JsonObject json;
    json.text("package", entry.package).text("suite", entry.suite).text("name", entry.name);
    if (!entry.full_name.empty()) {
      json.text("fullName", entry.full_name);
    }
    lines.push_back(json.raw("samples", samples_as_json(as_gotest_takes(entry.samples))).json());
  }
  return JsonObject()
      .number("schemaVersion", k_baseline_version)
      .text("createdAt", utc_text(now))
      .text("goVersion", toolchain)
      .text("goos", platform.os)
      .text("goarch", platform.architecture)
      .raw("results", fmt::format("[\n{}\n]", join(lines, ",\n")))
      .line();
}

const Baseline::Entry* Baseline::find(const Measurement& measurement, bool has_namesakes) const {
  const auto found = std::ranges::find_if(
      entries, [&](const Entry& entry) { return is_entry_of(entry, measurement, !has_namesakes); });
  return found == entries.end() ? nullptr : &*found;
}

void Baseline::put(const Measurement& measurement) {
  const std::string& name = measurement.name;
  std::erase_if(entries, [&](const Entry& entry) { return is_entry_of(entry, measurement, true); });
  entries.push_back({measurement.package, std::string(suite_part(name)),
                     std::string(below_suite(name)), name, measurement.samples});
  platform = measurement.platform;
  toolchain = measurement.toolchain.empty() ? toolchain : measurement.toolchain;
}

}  // namespace assay
