#include "ecosystems/cmake/frameworks/catch2/decoder.hpp"

#include "base/quantities.hpp"

namespace assay::cmake {
namespace {

Strings tags_in(std::string_view text) {
  Strings tags;
  for (const std::string_view part : split(text, '[')) {
    const std::string_view tag = part.substr(0, part.find(']'));
    // These two only say that the case is hidden.
    if (contains(part, "]") && !is_one_of(tag, {"", ".", "!hide"})) {
      tags.emplace_back(tag);
    }
  }
  return tags;
}

}  // namespace

void add_catch2_tags(std::string_view output, std::vector<ListedCase>& cases) {
  // A name is indented by 2, the rest of a long one by 4, and tags by 6.
  constexpr std::size_t k_name_indent = 2;
  constexpr std::size_t k_tag_indent = 6;
  Strings tags;
  for (const std::string_view line : split_lines(output)) {
    const std::size_t indent = line.find_first_not_of(' ');
    if (indent == k_name_indent) {
      tags.emplace_back();
    } else if (indent == k_tag_indent && !tags.empty()) {
      tags.back() += line.substr(indent);
    }
  }
  for (std::size_t index = 0; index < cases.size() && tags.size() == cases.size(); ++index) {
    cases[index].tags = tags_in(tags[index]);
  }
}

std::vector<ListedCase> read_catch2_names(std::string_view output) {
  std::vector<ListedCase> cases;
  std::string earlier_lines;
  for (const std::string_view line : split_lines(output)) {
    const std::size_t tab = line.rfind("\t@");
    const std::size_t colon = line.rfind(':');
    if (tab == std::string_view::npos || colon == std::string_view::npos || colon < tab) {
      // A name can have several lines, but what precedes the list is the program's own output.
      earlier_lines += cases.empty() ? "" : fmt::format("{}\n", line);
      continue;
    }
    std::string_view name = line.substr(0, tab);
    if (name.starts_with("\"#") && name.ends_with('"')) {
      name = name.substr(1, name.size() - 2);
    }
    cases.push_back({.name = std::exchange(earlier_lines, {}).append(name),
                     .file = std::string(line.substr(tab + 2, colon - tab - 2)),
                     .line = parse_int(line.substr(colon + 1)).value_or(0)});
  }
  return cases;
}

std::optional<std::vector<ListedCase>> read_catch2_listing(std::string_view output) {
  const pugi::xml_document listing = element_in(output, "MatchingTests");
  if (listing.first_child().empty()) {
    return std::nullopt;
  }
  std::vector<ListedCase> cases;
  for (const pugi::xml_node& each : listing.first_child().children("TestCase")) {
    const pugi::xml_node source = each.child("SourceInfo");
    cases.push_back({.name = each.child_value("Name"),
                     .file = source.child_value("File"),
                     .line = source.child("Line").text().as_int(),
                     .tags = tags_in(each.child_value("Tags"))});
  }
  return cases;
}

Catch2Decoder::Catch2Decoder(const PathResolver& paths, EventSink& events, RunExtent extent,
                             bool accepts_skips)
    : CaseDecoder({"Catch", "Catch2TestRun", "Group", "TestCase", "Section"},
                  {"Expression", "Exception", "FatalErrorCondition", "Failure", "Skip", "Info",
                   "Warning", "OverallResult", "OverallResults", "OverallResultsCases",
                   "Randomness", "BenchmarkResults"},
                  paths, events, extent),
      m_accepts_skips(accepts_skips) {}

void Catch2Decoder::take(const pugi::xml_node& element) {
  const std::string_view name = element.name();
  if (name == "TestCase") {
    m_should_fail = contains(element.attribute("tags").value(), "[!shouldfail]");
    start_case(element);
  } else if (name == "Section") {
    enter_section(element);
  } else if (name == "Info") {
    m_context += "\nwith message: " + text_of(element);
  } else if (name == "Warning") {
    print("warning: " + text_of(element));
  } else if (name == "OverallResult") {
    take_result(element);
  } else if (name == "OverallResults") {
    // A section's comes first, and the run's last.
    m_reports_failure = element.attribute("failures").as_int() > 0;
  } else {
    take_assertion(element);
    m_context.clear();
  }
}

void Catch2Decoder::take_assertion(const pugi::xml_node& element) {
  const std::string_view name = element.name();
  const pugi::xml_node fatal =
      name == "FatalErrorCondition" ? element : element.child("FatalErrorCondition");
  if (!fatal.empty()) {
    crash(fatal, text_of(fatal) + ", after this line" + m_context);
  } else if (name == "Skip") {
    skip(text_of(element));
  } else if (name == "Failure") {
    fail(element, text_of(element).empty() ? "FAIL()" + m_context : text_of(element) + m_context);
  } else if (name == "Exception") {
    fail(element, "unexpected exception: " + text_of(element) + m_context);
  } else if (name == "Expression" && !element.attribute("success").as_bool()) {
    const pugi::xml_node thrown = element.child("Exception");
    const std::string_view macro = element.attribute("type").value();
    if (macro.empty()) {
      // It only repeats where the last assertion was.
      fail(element, "unexpected exception after this line: " + text_of(thrown) + m_context);
    } else if (!contains(macro, "NOFAIL") && !contains(macro, "CHECKED_")) {
      fail_expression(
          element,
          (thrown.empty() ? "" : "\nunexpected exception: " + text_of(thrown)) + m_context);
    }
  }
}

void Catch2Decoder::take_result(const pugi::xml_node& element) {
  print(text_of(element.child("StdOut")));
  print(text_of(element.child("StdErr")));
  Verdict verdict = Verdict::passed;
  if (!element.attribute("success").as_bool() && !(m_should_fail && is_one_section())) {
    verdict = Verdict::failed;
  } else if (element.attribute("skips").as_int() > 0) {
    verdict = Verdict::skipped;
  }
  end_case(verdict, reported_seconds(element.attribute("durationInSeconds").as_double()));
}

void Catch2Decoder::take_close(std::string_view name) {
  if (name == "Section") {
    leave_section();
  } else if (name.starts_with("Catch")) {
    end_run();
  }
}

Finished Catch2Decoder::conclusion(const Exit& exit) const {
  if (m_should_fail && is_one_section()) {
    return {.explains_exit = true};
  }
  return {
      .reports_failure = m_reports_failure,
      .explains_exit = m_accepts_skips && !m_reports_failure && exit.code == k_all_skipped_code};
}

}  // namespace assay::cmake
