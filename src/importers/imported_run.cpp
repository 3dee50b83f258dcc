#include "importers/imported_run.hpp"

#include "importers/formats.hpp"

namespace assay {
namespace {

using readers::damage;

constexpr std::string_view k_formats =
    "assay's JSON Lines, JUnit XML, TRX, NUnit, xUnit, go test -json, Jest's JSON, lcov, "
    "Cobertura, OpenCover and Go's cover profile";

Result<ImportedRun> read_xml(std::string_view bytes) {
  readers::Xml xml(bytes);
  if (const Result<> parsed = xml.parse(); !parsed) {
    return fail(parsed.error());
  }
  const std::string_view top = xml.top().name();
  if (is_one_of(top, {"testsuites", "testsuite", "testcase"})) {
    return read_junit(xml);
  }
  if (top == "TestRun") {
    return read_trx(xml);
  }
  if (is_one_of(top, {"test-run", "test-results"})) {
    return read_nunit(xml);
  }
  if (is_one_of(top, {"assemblies", "assembly"})) {
    return read_xunit(xml);
  }
  if (top == "CoverageSession") {
    return read_opencover(xml);
  }
  if (top == "coverage" && xml.top().child("project").empty()) {
    return read_cobertura(xml);
  }
  return damage(xml.line_of(xml.top()), "this <{}> is in no format that assay reads: {}", top,
                k_formats);
}

}  // namespace

Result<ImportedRun> read_report(std::string_view bytes) {
  const std::string_view text = without_bom(bytes);
  // The second is how UTF-16 starts.
  if (trim(text).starts_with('<') ||
      is_one_of(text.substr(0, 4), {{"\xFF\xFE<\0", 4}, {"\xFE\xFF\0<", 4}})) {
    return read_xml(bytes);
  }
  const std::string_view content = trim(text);
  if (content.empty()) {
    return damage(1, "the file is empty");
  }
  const std::string_view opening = trim(content.substr(0, content.find('\n')));
  if (opening.starts_with("TN:") || opening.starts_with("SF:")) {
    return readers::read_lcov(split_lines(text));
  }
  if (opening.starts_with("mode: ")) {
    return readers::read_go_profile(text);
  }
  if (readers::is_jest_report(content)) {
    return readers::read_jest(text);
  }
  if (opening.starts_with('{') || readers::is_go_remark(opening)) {
    const bool is_own = Json::parse(opening).value_or(Json())["type"].is_text();
    return is_own ? readers::read_json_lines(split_lines(text))
                  : readers::read_go_events(split_lines(text));
  }
  return damage(1 + std::count(text.begin(), content.begin(), '\n'),
                "this is in no format that assay reads: {}, in UTF-8", k_formats);
}

}  // namespace assay
