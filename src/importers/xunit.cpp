// The XML of xUnit.net's own runners, from version 1 on.
#include "importers/formats.hpp"

#include "base/text/regex.hpp"

namespace assay::readers {
namespace {

/// Version 2 puts a backslash before quotes and backslashes, on top of XML's own escapes. Other
/// writers of the format do not, which a bare quote shows.
std::string xunit_unescaped(std::string_view text) {
  static const Regex bare_quote(R"re((^|[^\\])")re");
  if (bare_quote.found_in(text)) {
    return std::string(text);
  }
  constexpr std::string_view k_escaped = "\"\\rnt";
  constexpr std::string_view k_meant = "\"\\\r\n\t";
  std::string plain;
  for (std::size_t at = 0; at < text.size(); ++at) {
    const auto escape = text[at] == '\\' && at + 1 < text.size() ? k_escaped.find(text[at + 1])
                                                                 : std::string_view::npos;
    plain += escape == std::string_view::npos ? text[at] : k_meant[escape];
    at += escape == std::string_view::npos ? 0 : 1;
  }
  return plain;
}

std::string xunit_account(const pugi::xml_node& element) {
  const pugi::xml_node failure = element.child("failure");
  const pugi::xml_node reason = element.child("reason");
  return failure.empty() ? message_of(Xml::text_of(reason), Xml::text_of(reason.child("message")))
                         : message_of(Xml::text_of(failure.child("message")),
                                      Xml::text_of(failure.child("stack-trace")));
}

Result<> read_xunit_test(const Xml& xml, const pugi::xml_node& test, const char* assembly,
                         ImportedRun& report) {
  const std::string_view result = test.attribute("result").value();
  if (!is_one_of(result, {"Pass", "Fail", "Skip", "NotRun"})) {
    return damage(xml.line_of(test), "'{}' is no result", result);
  }
  const Verdict unless_failed = result == "Pass" ? Verdict::passed : Verdict::skipped;
  const ReportedName name{test.attribute("type").value(),
                          xunit_unescaped(test.attribute("name").value()),
                          test.attribute("method").value(), assembly};
  std::string_view shown = name.name;
  consume(shown, name.suite + ".");
  report.tests.push_back({.name = name,
                          .path = {name.suite, std::string(shown)},
                          .result = {.verdict = result == "Fail" ? Verdict::failed : unless_failed,
                                     .duration = Xml::time_of(test.attribute("time")),
                                     .message = xunit_account(test),
                                     .output = Xml::text_of(test.child("output"))}});
  return {};
}

Result<> read_xunit_assembly(const Xml& xml, const pugi::xml_node& assembly, ImportedRun& report) {
  const char* path = assembly.attribute("name").value();
  // Those are collections, or in version 1 classes.
  for (const pugi::xml_node group : assembly.children()) {
    for (const pugi::xml_node test : group.children("test")) {
      if (Result<> done = read_xunit_test(xml, test, path, report); !done) {
        return done;
      }
    }
  }
  // As when a fixture's clean-up throws.
  for (const pugi::xml_node error : assembly.child("errors").children("error")) {
    report.tests.push_back({.name = {.origin = path},
                            .path = {path},
                            .kind = Kind::group,
                            .result = TestResult::errored(Reason::crash, xunit_account(error))});
  }
  return {};
}

}  // namespace

Result<ImportedRun> read_xunit(const Xml& xml) {
  ImportedRun report;
  const bool is_bare = std::string_view(xml.top().name()) == "assembly";
  for (const pugi::xml_node assembly :
       (is_bare ? xml.top().parent() : xml.top()).children("assembly")) {
    if (const Result<> done = read_xunit_assembly(xml, assembly, report); !done) {
      return fail(done.error());
    }
  }
  return report;
}

}  // namespace assay::readers
