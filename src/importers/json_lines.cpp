// assay's own, as docs/reports.md has them. Lines of other types are passed over.
#include <unordered_set>

#include "base/text/excerpt.hpp"
#include "importers/formats.hpp"
#include "model/tree/id.hpp"

namespace assay::readers {
namespace {

Location place_in(const Json& line) {
  return {line["file"].text(), std::max(0, line["line"].integer())};
}

TestResult attempt_in(const Json& line) {
  TestResult result{.verdict = verdict_named(line["verdict"].text()).value_or(Verdict::failed),
                    .reason = reason_named(line["reason"].text()),
                    .flaky = line["flaky"].is_true(),
                    .partial = line["partial"].is_true(),
                    .cancelled = line["cancelled"].is_true(),
                    .duration = duration_of(line["durationMs"].number() / 1000),
                    .message = excerpt_of(line["message"].text(), k_max_message),
                    .location = place_in(line),
                    .output = line["output"].text(),
                    .inputs = hash_in(line["inputs"].text())};
  if (line["expected"].exists()) {
    result.comparison = {line["expected"].text(), line["actual"].text()};
  }
  for (const Json& frame : line["stack"].items()) {
    result.stack.push_back({frame["function"].text(), place_in(frame)});
  }
  return result;
}

Result<ReportedTest> own_test(const Json& line) {
  const std::string id = line["id"].text();
  if (!project_of(id) || !verdict_named(line["verdict"].text()) ||
      depth_of(id) > ImportedRun::k_max_depth) {
    return fail("a result needs a verdict, and an id of at most {} levels",
                ImportedRun::k_max_depth);
  }
  TestResult result = attempt_in(line);
  std::ranges::transform(line["earlierFailures"].items(),
                         std::back_inserter(result.earlier_failures), attempt_in);
  return ReportedTest{.id = id,
                      .path = line["path"].texts(),
                      .kind = kind_named(line["kind"].text()),
                      .result = std::move(result)};
}

class OwnLines {
 public:
  Result<> take(const Json& line) {
    const std::string type = line["type"].text();
    if (type.empty()) {
      return fail("this line has no type");
    }
    if (type == "summary") {
      m_is_ended = true;
      return (m_report.is_listing ? Result<>() : check_counts(line)).and_then([&] {
        return take_shard(line["shard"]);
      });
    }
    m_report.is_listing = m_report.is_listing || type == "node";
    if (type != "result" && (type != "node" || !line["durationMs"].exists())) {
      return {};
    }
    m_is_ended = false;
    return own_test(line).map(
        [&](ReportedTest test) { m_report.tests.push_back(std::move(test)); });
  }

  Result<ImportedRun> finish(std::size_t last_line) {
    if (!m_is_ended && !m_report.is_listing) {
      return damage(last_line, "the file ends without a summary, so its run was cut off");
    }
    return std::move(m_report);
  }

 private:
  Result<> take_shard(const Json& shard) {
    if (!shard.is_object()) {
      return {};
    }
    return ShardManifest::read(shard).map(
        [&](ShardManifest mark) { m_report.shards.push_back(std::move(mark)); });
  }

  /// A summary counts every leaf since the last summary, and some of the other results.
  Result<> check_counts(const Json& summary) {
    const auto run = std::span(m_report.tests).subspan(m_run_start);
    m_run_start = m_report.tests.size();
    std::unordered_set<std::string_view> parents;
    for (const ReportedTest& test : run) {
      const auto ids = lineage_of(test.id);
      parents.insert(ids.begin(), ids.end() - 1);
    }
    for (const Verdict verdict :
         {Verdict::failed, Verdict::errored, Verdict::passed, Verdict::skipped}) {
      int results = 0;
      int leaves = 0;
      for (const ReportedTest& test : run) {
        const bool has_it = test.result.verdict == verdict;
        results += has_it ? 1 : 0;
        leaves += has_it && !test.result.partial && !parents.contains(test.id) ? 1 : 0;
      }
      if (const int said = summary[name_of(verdict)].integer(); said < leaves || said > results) {
        return fail("this summary says {} {}, but the lines before it have {}", said,
                    name_of(verdict), leaves);
      }
    }
    return {};
  }

  ImportedRun m_report;
  std::size_t m_run_start = 0;
  bool m_is_ended = false;
};

}  // namespace

Result<ImportedRun> read_json_lines(Lines lines) {
  OwnLines own;
  const auto take = [&](std::string_view line) {
    return json_of_line(line).and_then(std::bind_front(&OwnLines::take, &own));
  };
  return for_each_line(lines, take).and_then([&] { return own.finish(lines.size()); });
}

}  // namespace assay::readers
