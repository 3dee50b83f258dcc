// What `go test -json` prints: see `go doc test2json` and `go help buildjson`.
#include <map>
#include <unordered_map>

#include "base/text/excerpt.hpp"
#include "base/text/regex.hpp"
#include "importers/formats.hpp"

namespace assay::readers {
namespace {

std::optional<Verdict> go_verdict(std::string_view action) {
  if (action == "pass" || action == "bench") {
    return Verdict::passed;
  }
  if (action == "fail" || action == "skip") {
    return action == "fail" ? Verdict::failed : Verdict::skipped;
  }
  return std::nullopt;
}

/// The testing package's own account of what happens, which the events repeat.
bool is_go_framing(std::string_view output) {
  static const Regex framing(
      R"(^\s*(=== (RUN|PAUSE|CONT|NAME) |--- (PASS|FAIL|SKIP): |(PASS|FAIL)\n|(ok |FAIL)\s*\t))");
  return framing.found_in(output);
}

class GoPackage {
 public:
  explicit GoPackage(std::string name) : m_name(std::move(name)) {}

  void take(const std::string& name, const Json& event) {
    const std::string action = event["Action"].text();
    if (action == "output") {
      const std::string output = event["Output"].text();
      (name.empty() ? m_output : test_named(name).output)
          .append(is_go_framing(output) ? "" : output);
    } else if (action == "run") {
      // A name comes again under -count, or if the external test package has it too.
      m_indexes.erase(name);
      test_named(name).is_running = true;
    } else if (const auto verdict = go_verdict(action)) {
      Test& test = test_named(name);
      test.is_running = false;
      test.verdict = std::max(test.verdict, verdict);
      test.duration = duration_of(event["Elapsed"].number());
    }
  }

  /// `build_output` is there if it did not build.
  void finish(Verdict verdict, const std::optional<std::string>& build_output,
              ImportedRun& report) {
    const std::size_t before = report.tests.size();
    for (Test& test : m_tests) {
      // Benchmarks start, and only end if they fail.
      if (test.verdict || (test.is_running && !test.name.starts_with("Benchmark"))) {
        TestResult result = result_of(test);
        ReportedName name{.suite = m_name, .name = test.name, .origin = result.message};
        report.tests.push_back(
            {.name = std::move(name), .path = std::move(test.path), .result = std::move(result)});
      }
    }
    if (verdict == Verdict::failed &&
        std::ranges::none_of(std::span(report.tests).subspan(before), [](const ReportedTest& test) {
          return is_bad(test.result.verdict);
        })) {
      const std::string output = m_output.text();
      const std::string why = message_of(build_output.value_or(""), output);
      report.tests.push_back({.name = {m_name},
                              .path = {m_name},
                              .kind = Kind::group,
                              .result = TestResult::errored(
                                  build_output ? Reason::build : Reason::crash,
                                  why.empty() ? "the package failed outside its tests" : why)});
    }
  }

 private:
  struct Test {
    std::string name;
    Strings path;
    bool is_running = false;
    std::optional<Verdict> verdict;
    Duration duration{};
    Excerpt output{Excerpt::k_default_limit};
  };

  static TestResult result_of(const Test& test) {
    TestResult result{.verdict = test.verdict.value_or(Verdict::errored),
                      .duration = test.duration,
                      .output = test.output.text()};
    if (test.is_running) {
      const bool is_late = contains(result.output, "panic: test timed out");
      result.verdict = Verdict::errored;
      result.reason = is_late ? Reason::timeout : Reason::crash;
      result.message =
          is_late ? "go test timed out while it ran" : "the process ended while it ran";
    } else if (result.verdict != Verdict::passed) {
      result.message = message_of("", result.output);
    }
    return result;
  }

  /// A slash need not separate two tests: the parent is the deepest test that fits.
  Test& test_named(const std::string& name) {
    const auto [entry, is_new] = m_indexes.try_emplace(name, m_tests.size());
    if (!is_new) {
      return m_tests[entry->second];
    }
    Strings path{m_name};
    std::size_t own = 0;
    for (auto slash = name.rfind('/'); own == 0 && slash != std::string::npos && slash > 0;
         slash = name.rfind('/', slash - 1)) {
      if (const auto parent = m_indexes.find(name.substr(0, slash)); parent != m_indexes.end()) {
        path = m_tests[parent->second].path;
        own = slash + 1;
      }
    }
    path.push_back(name.substr(own));
    return m_tests.emplace_back(Test{.name = name, .path = std::move(path)});
  }

  std::string m_name;
  std::vector<Test> m_tests;
  std::unordered_map<std::string, std::size_t> m_indexes;
  Excerpt m_output{Excerpt::k_default_limit};
};

class GoEvents {
 public:
  Result<> take(std::string_view line) {
    if (line.starts_with('{')) {
      m_is_in_remark = false;
      return json_of_line(line).and_then([this](const Json& event) { return take_event(event); });
    }
    // Before Go 1.24, what is about builds is plain text.
    static const Regex failed(R"(^FAIL\t(\S+)\s)");
    if (const auto groups = failed.find(line)) {
      GoPackage(std::string(groups->at(1)))
          .finish(Verdict::failed, m_remarks.text() + std::string(line), m_report);
      m_remarks.clear();
      return {};
    }
    m_is_in_remark = m_is_in_remark || is_go_remark(line);
    m_remarks.append(std::string(line) + "\n");
    return m_is_in_remark ? Result<>() : fail("this is no event of go test -json");
  }

  Result<ImportedRun> finish(std::size_t last_line) {
    if (!m_open.empty()) {
      return damage(last_line, "the file ends before the package {} does", m_open.begin()->first);
    }
    return std::move(m_report);
  }

 private:
  Result<> take_event(const Json& event) {
    const std::string action = event["Action"].text();
    const std::string name = event["Package"].text();
    const std::string test = event["Test"].text();
    if (action.empty()) {
      return fail("this line has neither assay's type nor the Action of go test -json");
    }
    if (static_cast<std::size_t>(std::ranges::count(test, '/')) > ImportedRun::k_max_depth) {
      return fail("subtests nest more than {} deep", ImportedRun::k_max_depth);
    }
    if (action.starts_with("build-")) {
      m_builds[event["ImportPath"].text()] += event["Output"].text();
      return {};
    }
    GoPackage& package = m_open.try_emplace(name, name).first->second;
    if (const auto verdict = go_verdict(action); verdict && test.empty()) {
      const std::string unbuilt = event["FailedBuild"].text();
      package.finish(*verdict, unbuilt.empty() ? std::nullopt : std::optional(m_builds[unbuilt]),
                     m_report);
      m_open.erase(name);
    } else {
      package.take(test, event);
    }
    return {};
  }

  std::map<std::string, GoPackage> m_open;
  std::map<std::string, std::string> m_builds;
  Excerpt m_remarks{k_max_message};
  bool m_is_in_remark = false;
  ImportedRun m_report{.repeats_tests = true};
};

}  // namespace

bool is_go_remark(std::string_view line) {
  return line.starts_with("go: ") || line.starts_with("# ") || line.starts_with("FAIL\t");
}

Result<ImportedRun> read_go_events(Lines lines) {
  GoEvents events;
  return for_each_line(lines, std::bind_front(&GoEvents::take, &events)).and_then([&] {
    return events.finish(lines.size());
  });
}

}  // namespace assay::readers
