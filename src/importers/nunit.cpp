// The result files of NUnit 2, and of NUnit 3 and later.
#include "importers/formats.hpp"

namespace assay::readers {
namespace {

/// NUnit 3's attribute, or else NUnit 2's.
pugi::xml_attribute either(const pugi::xml_node& element, const char* name, const char* older) {
  return element.attribute(element.attribute(name).empty() ? older : name);
}

std::string nunit_account(const pugi::xml_node& element) {
  const pugi::xml_node failure = element.child("failure");
  const pugi::xml_node why = failure.empty() ? element.child("reason") : failure;
  return message_of(Xml::text_of(why.child("message")), Xml::text_of(why.child("stack-trace")));
}

std::optional<Verdict> nunit_verdict(std::string_view result) {
  if (is_one_of(result, {"Passed", "Warning", "Success"})) {
    return Verdict::passed;
  }
  if (is_one_of(result, {"Skipped", "Inconclusive", "Ignored"})) {
    return Verdict::skipped;
  }
  return is_one_of(result, {"Failed", "Failure", "Error", "NotRunnable", "Cancelled"})
             ? std::optional(Verdict::failed)
             : std::nullopt;
}

/// Before NUnit 2.5, two flags tell it.
std::string_view nunit_result(const pugi::xml_node& element) {
  if (!element.attribute("result").empty() || element.attribute("executed").empty()) {
    return element.attribute("result").value();
  }
  if (!element.attribute("executed").as_bool()) {
    return "Skipped";
  }
  return element.attribute("success").as_bool() ? "Passed" : "Failed";
}

/// NUnit 2 has only the whole name, whose arguments may hold dots.
ReportedName nunit_name(const pugi::xml_node& element, const char* assembly) {
  const std::string name = element.attribute("name").value();
  const auto dot = name.rfind('.', name.find_first_of("(<"));
  if (element.attribute("executed").empty() || dot == std::string::npos) {
    return {element.attribute("classname").value(), name, element.attribute("methodname").value(),
            assembly};
  }
  return {.suite = name.substr(0, dot), .name = name.substr(dot + 1), .origin = assembly};
}

Result<> read_nunit_case(const Xml& xml, const pugi::xml_node& element, const char* assembly,
                         ImportedRun& report) {
  const auto verdict = nunit_verdict(nunit_result(element));
  if (!verdict) {
    return damage(xml.line_of(element), "'{}' is no result", nunit_result(element));
  }
  const ReportedName name = nunit_name(element, assembly);
  report.tests.push_back({.name = name,
                          .path = {name.suite, name.name},
                          .result = {.verdict = *verdict,
                                     .duration = Xml::time_of(either(element, "duration", "time")),
                                     .message = nunit_account(element),
                                     .output = Xml::text_of(element.child("output"))}});
  return {};
}

Result<> read_nunit_suite(const Xml& xml, const pugi::xml_node& suite, const char* assembly,
                          std::size_t depth, ImportedRun& report) {
  if (depth > ImportedRun::k_max_depth) {
    return damage(xml.line_of(suite), "suites nest more than {} deep", ImportedRun::k_max_depth);
  }
  const char* full_name = either(suite, "fullname", "name").value();
  assembly = std::string_view(suite.attribute("type").value()) == "Assembly" ? full_name : assembly;
  const std::size_t before = report.tests.size();
  for (const pugi::xml_node child :
       (suite.child("results").empty() ? suite : suite.child("results")).children()) {
    const std::string_view name = child.name();
    Result<> done;
    if (name == "test-suite") {
      done = read_nunit_suite(xml, child, assembly, depth + 1, report);
    } else if (name == "test-case") {
      done = read_nunit_case(xml, child, assembly, report);
    }
    if (!done) {
      return done;
    }
  }
  // As when its tear-down throws, or its assembly does not load.
  if (nunit_verdict(nunit_result(suite)) == Verdict::failed &&
      std::ranges::none_of(std::span(report.tests).subspan(before),
                           [](const ReportedTest& test) { return is_bad(test.result.verdict); })) {
    report.tests.push_back({.name = {.suite = full_name, .origin = assembly},
                            .path = {full_name},
                            .kind = Kind::group,
                            .result = TestResult::errored(Reason::crash, nunit_account(suite))});
  }
  return {};
}

}  // namespace

Result<ImportedRun> read_nunit(const Xml& xml) {
  ImportedRun report;
  return read_nunit_suite(xml, xml.top(), "", 0, report).map([&] { return std::move(report); });
}

}  // namespace assay::readers
