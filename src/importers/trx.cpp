// Visual Studio's test results, from VSTest and from Microsoft.Testing.Platform.
#include <unordered_map>

#include "importers/formats.hpp"

#include "base/text/regex.hpp"

namespace assay::readers {
namespace {

/// VSTest writes a character beyond 16 bits as JSON does.
std::string trx_unescaped(std::string name) {
  static const Regex pair(R"((?i)\\ud[89ab][0-9a-f]{2}\\ud[c-f][0-9a-f]{2})");
  for (auto found = pair.find(name); found; found = pair.find(name)) {
    const std::string escape(found->front());
    const std::string character =
        Json::parse(fmt::format(R"("{}")", escape)).value_or(Json()).text();
    name = replace_all(name, escape, character);
  }
  return name;
}

std::optional<TestResult> trx_outcome(std::string_view outcome) {
  if (is_one_of(outcome, {"passed", "passedbutrunaborted", "warning", "completed"})) {
    return TestResult{.verdict = Verdict::passed};
  }
  if (is_one_of(outcome, {"failed", "error"})) {
    return TestResult{.verdict = Verdict::failed};
  }
  if (is_one_of(outcome, {"notexecuted", "inconclusive"})) {
    return TestResult{.verdict = Verdict::skipped};
  }
  if (is_one_of(outcome, {"timeout", "aborted"})) {
    return TestResult::errored(outcome == "timeout" ? Reason::timeout : Reason::crash, "");
  }
  if (is_one_of(outcome, {"notrunnable", "pending", "inprogress", "disconnected"})) {
    return TestResult::errored(Reason::not_run, "");
  }
  return std::nullopt;
}

/// From "01:02:03.5".
Duration time_span(std::string_view text) {
  double seconds = 0;
  for (const std::string_view part : split(text, ':')) {
    seconds = (seconds * 60) + parse_real(part).value_or(0);
  }
  return duration_of(seconds);
}

class TrxReader {
 public:
  explicit TrxReader(const Xml& xml) : m_xml(xml) {
    for (const pugi::xml_node test : xml.top().child("TestDefinitions").children()) {
      m_methods[test.attribute("id").value()] = test.child("TestMethod");
    }
  }

  Result<ImportedRun> read() {
    return read_results(m_xml.top().child("Results"), {}, 0).map([this] {
      add_abortion(m_xml.top().child("ResultSummary"));
      return std::move(m_report);
    });
  }

 private:
  /// The rows of an older MSTest lie within the result of their method, which alone is defined.
  Result<> read_results(const pugi::xml_node& results, const pugi::xml_node& outer_method,
                        std::size_t depth) {
    if (depth > ImportedRun::k_max_depth) {
      return damage(m_xml.line_of(results), "results nest more than {} deep",
                    ImportedRun::k_max_depth);
    }
    for (const pugi::xml_node element : results.children()) {
      const auto defined = m_methods.find(element.attribute("testId").value());
      const pugi::xml_node method = defined == m_methods.end() ? outer_method : defined->second;
      const pugi::xml_node rows = element.child("InnerResults");
      if (element.type() != pugi::node_element) {
        continue;
      }
      if (Result<> done = rows.first_child().empty() ? read_result(element, method)
                                                     : read_results(rows, method, depth + 1);
          !done) {
        return done;
      }
    }
    return {};
  }

  Result<> read_result(const pugi::xml_node& element, const pugi::xml_node& method) {
    // The writer leaves out the first of its outcomes.
    const char* outcome = element.attribute("outcome").as_string("Error");
    std::optional<TestResult> result = trx_outcome(lowercase(outcome));
    if (!result) {
      return damage(m_xml.line_of(element), "'{}' is no outcome", outcome);
    }
    const pugi::xml_node output = element.child("Output");
    const pugi::xml_node error = output.child("ErrorInfo");
    result->duration = time_span(element.attribute("duration").value());
    result->message =
        message_of(Xml::text_of(error.child("Message")), Xml::text_of(error.child("StackTrace")));
    result->output = Xml::text_of(output.child("StdOut")) + Xml::text_of(output.child("StdErr"));

    std::string_view type = method.attribute("className").value();
    type = type.substr(0, contains(type, ", Version=") ? type.find(',') : type.size());
    ReportedName name{.suite = std::string(type),
                      .name = trx_unescaped(element.attribute("testName").value()),
                      .method = method.attribute("name").value(),
                      .origin = method.attribute("codeBase").value()};
    std::string_view shown = name.name;
    consume(shown, name.suite + ".");
    Strings path{name.suite, std::string(shown)};
    m_report.tests.push_back(
        {.name = std::move(name), .path = std::move(path), .result = std::move(*result)});
    return {};
  }

  /// A test host that crashed has reported only the tests before that.
  void add_abortion(const pugi::xml_node& summary) {
    const bool is_unexplained = is_one_of(summary.attribute("outcome").value(),
                                          {"Failed", "Error", "Aborted", "Timeout"}) &&
                                std::ranges::none_of(m_report.tests, [](const auto& test) {
                                  return is_bad(test.result.verdict);
                                });
    std::string why;
    for (const pugi::xml_node info : summary.child("RunInfos").children()) {
      if (std::string text = Xml::text_of(info.child("Text"));
          is_unexplained || contains(text, "run was aborted")) {
        why = message_of(why, text);
      }
    }
    if (!why.empty() || is_unexplained) {
      const std::string origin = m_report.tests.empty() ? "" : m_report.tests.back().name.origin;
      m_report.tests.push_back(
          {.name = {.origin = origin},
           .path = {m_xml.top().attribute("name").value()},
           .kind = Kind::group,
           .result = TestResult::errored(Reason::crash,
                                         why.empty() ? "the run failed outside its tests" : why)});
    }
  }

  const Xml& m_xml;
  std::unordered_map<std::string_view, pugi::xml_node> m_methods;
  ImportedRun m_report;
};

}  // namespace

Result<ImportedRun> read_trx(const Xml& xml) {
  return TrxReader(xml).read();
}

}  // namespace assay::readers
