// JUnit XML has no standard. This reads what Ant, Surefire, pytest, Jest, Mocha, Vitest, PHPUnit,
// gotestsum, GoogleTest, CTest and assay write. Cases count, whatever the totals say.
#include "importers/formats.hpp"
#include "model/tree/id.hpp"

namespace assay::readers {
namespace {

std::string account_in(const pugi::xml_node& outcome) {
  return message_of(outcome.attribute("message").value(),
                    Xml::text_of(outcome) + Xml::text_of(outcome.child("stackTrace")));
}

std::string output_in(const pugi::xml_node& element) {
  return Xml::text_of(element.child("system-out")) + Xml::text_of(element.child("system-err"));
}

void add_earlier_failures(const pugi::xml_node& test, TestResult& result) {
  for (const pugi::xml_node attempt : test.children()) {
    if (is_one_of(attempt.name(), {"flakyFailure", "flakyError", "rerunFailure", "rerunError"})) {
      const Reason reason = reason_named(attempt.attribute("type").value());
      result.earlier_failures.push_back(
          {.verdict = reason == Reason::none ? Verdict::failed : Verdict::errored,
           .reason = reason,
           .message = account_in(attempt),
           .output = output_in(attempt)});
    }
  }
}

void add_failures(const pugi::xml_node& element, TestResult& result) {
  for (const pugi::xml_node outcome : element.children()) {
    if (is_one_of(outcome.name(), {"failure", "error"})) {
      // To other tools an error is an exception in the test, which is a failure here.
      result.reason = reason_named(outcome.attribute("type").value());
      result.verdict = result.reason == Reason::none ? Verdict::failed : Verdict::errored;
      result.message = message_of(result.message, account_in(outcome));
    }
  }
}

TestResult junit_result(const pugi::xml_node& test) {
  TestResult result{.verdict = Verdict::passed,
                    .duration = Xml::time_of(test.attribute("time")),
                    .output = output_in(test)};
  add_earlier_failures(test, result);
  add_failures(test, result);
  if (is_bad(result.verdict)) {
    return result;
  }
  const std::string status = lowercase(test.attribute("status").value());
  const pugi::xml_node skipped = test.child("skipped");
  const pugi::xml_node flaky = test.find_child([](const pugi::xml_node& child) {
    return is_one_of(child.name(), {"flakyFailure", "flakyError"});
  });
  result.message = account_in(skipped.empty() ? flaky : skipped);
  // CTest writes a test that it could not start as skipped.
  if (status == "notrun" && !result.message.empty() && !result.message.starts_with("SKIP_")) {
    result.verdict = Verdict::errored;
    result.reason = Reason::not_run;
  } else if (!skipped.empty() ||
             is_one_of(status, {"notrun", "disabled", "skipped", "ignored", "pending", "todo"}) ||
             is_one_of(test.attribute("result").value(), {"skipped", "suppressed"})) {
    result.verdict = Verdict::skipped;
  } else if (is_one_of(status, {"fail", "failed", "failure", "error"})) {
    result.verdict = Verdict::failed;
  } else {
    result.flaky = !flaky.empty();
  }
  return result;
}

/// Takes off the number that assay adds to a title that is repeated.
std::string_view without_occurrence(std::string_view label, std::string_view id) {
  const std::string_view segment = last_segment(id);
  if (const auto at = segment.rfind('@'); at != std::string_view::npos) {
    const std::string number = fmt::format(" ({})", segment.substr(at + 1));
    label.remove_suffix(label.ends_with(number) ? number.size() : 0);
  }
  return label;
}

/// assay joins the labels, and a label may hold what joins them.
Strings own_path(const ReportedTest& test) {
  Strings path{test.name.suite};
  const auto ids = lineage_of(test.id);
  for (std::string_view rest = test.name.name; path.size() <= depth_of(test.id);) {
    const auto end = rest.find(" > ");
    if ((end == std::string_view::npos) != (path.size() == depth_of(test.id))) {
      return {test.name.suite};
    }
    path.emplace_back(without_occurrence(rest.substr(0, end), ids.at(path.size())));
    rest.remove_prefix(end == std::string_view::npos ? rest.size() : end + 3);
  }
  return path;
}

class JUnitReader {
 public:
  explicit JUnitReader(const Xml& xml) : m_xml(xml) {}

  Result<ImportedRun> read() {
    if (const pugi::xml_attribute shard = m_xml.top().attribute("assay-shard")) {
      const auto mark = Json::parse(shard.value()).and_then(ShardManifest::read);
      if (!mark) {
        return damage(m_xml.line_of(m_xml.top()), "assay-shard: {}", mark.error().message);
      }
      m_report.shards.push_back(*mark);
    }
    const bool is_bare = std::string_view(m_xml.top().name()) == "testcase";
    return read_suite(is_bare ? m_xml.top().parent() : m_xml.top(), 0).map([this] {
      return std::move(m_report);
    });
  }

 private:
  /// A case may hold cases too.
  Result<> read_suite(const pugi::xml_node& suite, std::size_t depth) {
    if (depth > ImportedRun::k_max_depth) {
      return damage(m_xml.line_of(suite), "suites nest more than {} deep",
                    ImportedRun::k_max_depth);
    }
    const std::size_t before = m_report.tests.size();
    for (const pugi::xml_node child : suite.children()) {
      const std::string_view name = child.name();
      Result<> done = name == "testcase" ? read_case(suite, child) : Result<>();
      if (done && is_one_of(name, {"testsuite", "testsuites", "testcase"})) {
        done = read_suite(child, depth + 1);
      }
      if (!done) {
        return done;
      }
    }
    if (std::string_view(suite.name()) != "testcase") {
      add_own_failure(suite, m_report.tests.size() > before);
    }
    return {};
  }

  void add_own_failure(const pugi::xml_node& suite, bool has_cases) {
    TestResult own{.verdict = Verdict::passed};
    add_failures(suite, own);
    if (!has_cases && !is_bad(own.verdict) &&
        (suite.attribute("errors").as_int() > 0 || suite.attribute("failures").as_int() > 0)) {
      own = TestResult::errored(Reason::crash, "the suite failed before any of its tests");
    }
    if (is_bad(own.verdict)) {
      const std::string name = suite.attribute("name").value();
      m_report.tests.push_back({.name = {.suite = name},
                                .path = {name},
                                .kind = Kind::group,
                                .result = TestResult::errored(Reason::crash, own.message)});
    }
  }

  Result<> read_case(const pugi::xml_node& suite, const pugi::xml_node& element) {
    const std::string_view suite_name = suite.attribute("name").value();
    const std::string_view type = element.attribute("classname").value();
    ReportedTest test{
        .id = element.attribute("assay-id").value(),
        .name = {.suite = std::string(type.empty() ? suite_name : type),
                 .name = element.attribute("name").value(),
                 .origin = fmt::format("{}\n{}\n{}", element.attribute("file").value(),
                                       suite.attribute("file").value(), suite_name)},
        .result = junit_result(element)};
    test.result.inputs = hash_in(element.attribute("assay-inputs").value());
    if (!test.id.empty() &&
        (!project_of(test.id) || depth_of(test.id) > ImportedRun::k_max_depth)) {
      return damage(m_xml.line_of(element), "assay-id is no id");
    }
    test.path = test.id.empty() ? Strings{test.name.suite, test.name.name} : own_path(test);
    m_report.tests.push_back(std::move(test));
    return {};
  }

  const Xml& m_xml;
  ImportedRun m_report;
};

}  // namespace

Result<ImportedRun> read_junit(const Xml& xml) {
  return JUnitReader(xml).read();
}

}  // namespace assay::readers
