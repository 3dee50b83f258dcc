#include "ecosystems/cmake/frameworks/doctest/decoder.hpp"

#include "base/quantities.hpp"

namespace assay::cmake {
namespace {

/// The messages of `INFO` and `CAPTURE`.
std::string context_of(const pugi::xml_node& element) {
  std::string text;
  for (const pugi::xml_node& info : element.children("Info")) {
    text += "\nwith message: " + text_of(info);
  }
  return text;
}

std::string exceptions_of(const pugi::xml_node& expression) {
  std::string text;
  for (const auto& [name, words] : {std::pair{"ExpectedException", "expected exception"},
                                    {"ExpectedExceptionString", "expected message"},
                                    {"Exception", "threw"}}) {
    if (const pugi::xml_node child = expression.child(name)) {
      text += fmt::format("\n{}: {}", words, text_of(child));
    }
  }
  return text;
}

}  // namespace

std::optional<std::vector<ListedCase>> read_doctest_listing(std::string_view output) {
  const pugi::xml_document listing = element_in(output, "doctest");
  // Only a listing counts the cases that are not skipped.
  if (listing.first_child().child("OverallResultsTestCases").attribute("unskipped").empty()) {
    return std::nullopt;
  }
  std::vector<ListedCase> cases;
  for (const pugi::xml_node& each : listing.first_child().children("TestCase")) {
    cases.push_back({.suite = each.attribute("testsuite").value(),
                     .name = each.attribute("name").value(),
                     .file = each.attribute("filename").value(),
                     .line = each.attribute("line").as_int()});
  }
  return cases;
}

DoctestDecoder::DoctestDecoder(const PathResolver& paths, EventSink& events, RunExtent extent)
    : CaseDecoder({"doctest", "TestSuite", "TestCase", "SubCase"},
                  {"Options", "Expression", "Exception", "Message", "OverallResultsAsserts",
                   "OverallResultsTestCases"},
                  paths, events, extent) {}

void DoctestDecoder::take(const pugi::xml_node& element) {
  const std::string_view name = element.name();
  // Each case that a filter leaves out is reported as skipped.
  if (name == "TestCase" && !element.attribute("skipped").as_bool()) {
    m_may_fail = element.attribute("may_fail").as_bool();
    m_should_fail = element.attribute("should_fail").as_bool();
    start_case(element);
  } else if (name == "SubCase") {
    enter_section(element);
  } else if (name == "OverallResultsAsserts") {
    m_is_excused =
        m_is_excused || (is_one_section() &&
                         (m_should_fail || element.attribute("expected_failures").as_int() > 0));
    end_case(m_is_excused || has_passed(element) ? Verdict::passed : Verdict::failed,
             reported_seconds(element.attribute("duration").as_double()));
  } else if (name == "OverallResultsTestCases") {
    m_reports_failure = element.attribute("failures").as_int() > 0;
  } else {
    take_assertion(element);
  }
}

void DoctestDecoder::take_assertion(const pugi::xml_node& element) {
  const std::string_view name = element.name();
  const bool only_warns = std::string_view(element.attribute("type").value()).starts_with("WARN");
  if (name == "Exception" && element.attribute("crash").as_bool()) {
    crash(element, text_of(element));
  } else if (name == "Exception") {
    // The exception itself is reported once it has left the case.
    if (!text_of(element).starts_with("exception thrown in subcase")) {
      fail(element, "unexpected exception: " + text_of(element));
    }
  } else if (name == "Message" && only_warns) {
    print(text_of(element.child("Text")) + context_of(element));
  } else if (name == "Message") {
    fail(element, text_of(element.child("Text")) + context_of(element));
  } else if (name == "Expression" && !element.attribute("success").as_bool()) {
    if (only_warns) {
      print(fmt::format("warning: {} does not hold", text_of(element.child("Original"))));
    } else {
      fail_expression(element, exceptions_of(element) + context_of(element));
    }
  }
}

/// Before 2.4.7 it does not say, and the count at the end of the run shows a wrong guess.
bool DoctestDecoder::has_passed(const pugi::xml_node& result) const {
  if (const pugi::xml_attribute said = result.attribute("test_case_success")) {
    return said.as_bool();
  }
  if (const int expected = result.attribute("expected_failures").as_int(); expected > 0) {
    return result.attribute("failures").as_int() == expected;
  }
  return m_should_fail ? has_failure() : m_may_fail || !has_failure();
}

void DoctestDecoder::take_close(std::string_view name) {
  if (name == "SubCase") {
    leave_section();
  } else if (name == "doctest") {
    end_run();
  }
}

Finished DoctestDecoder::conclusion(const Exit& /*exit*/) const {
  if (m_is_excused) {
    return {.explains_exit = true};
  }
  return {.reports_failure = m_reports_failure};
}

}  // namespace assay::cmake
