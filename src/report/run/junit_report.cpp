#include "report/run/junit_report.hpp"

#include <pugixml.hpp>
#include "base/text/excerpt.hpp"
#include "base/text/unicode.hpp"
#include "model/run/repeats.hpp"
#include "model/run/shard.hpp"
#include "report/run/diff.hpp"

namespace assay {
namespace {

constexpr std::size_t k_case_output_limit = std::size_t{64} << 10;

struct StringWriter final : pugi::xml_writer {
  void write(const void* data, std::size_t size) override {
    text.append(static_cast<const char*>(data), size);
  }
  std::string text;
};

// XML cannot hold control codes or invalid UTF-8, even escaped.
void set(pugi::xml_node element, const char* name, std::string_view value) {
  element.append_attribute(name).set_value(printable(value).c_str());
}

void set_text(pugi::xml_node element, std::string_view text) {
  element.text().set(printable_block(text).c_str());
}

void set_time(pugi::xml_node element, Duration duration) {
  set(element, "time", fmt::format("{:.3f}", in_milliseconds(duration) / 1000));
}

void set_totals(pugi::xml_node element, std::string_view name, const Summary& summary) {
  set(element, "name", name);
  set(element, "tests", std::to_string(summary.total()));
  set(element, "failures", std::to_string(summary.failed));
  set(element, "errors", std::to_string(summary.errored));
  set(element, "skipped", std::to_string(summary.skipped));
  set_time(element, summary.duration);
}

std::string account_of(const TestResult& result) {
  std::string text = result.message;
  if (result.comparison) {
    text += "\n\n" + diff_of(*result.comparison);
  }
  for (const auto& [function, location] : result.stack) {
    text += fmt::format("\n    at {} ({}:{})", function.empty() ? "<anonymous>" : function,
                        location.file, location.line);
  }
  return text;
}

std::string placed_account_of(const TestResult& result) {
  const auto& [file, line, end_line] = result.location;
  const std::string place = line == 0 ? "" : fmt::format("{}:{}: ", file, line);
  // An imported message may have it already.
  return (contains(result.message, place) ? "" : place) + account_of(result);
}

pugi::xml_node add_element_for(pugi::xml_node test, const char* name, const TestResult& result) {
  const pugi::xml_node element = test.append_child(name);
  set(element, "message", split(result.message, '\n').front());
  if (result.verdict != Verdict::skipped) {
    set(element, "type", result.reason == Reason::none ? "failure" : name_of(result.reason));
  }
  return element;
}

void add_output(pugi::xml_node element, const TestResult& result) {
  if (!result.output.empty()) {
    set_text(element.append_child("system-out"), result.output);
  }
}

/// As Surefire writes one, and as Jenkins reads it.
void add_attempt(pugi::xml_node test, const char* name, const TestResult& attempt) {
  pugi::xml_node element = add_element_for(test, name, attempt);
  set_text(element.append_child("stackTrace"), placed_account_of(attempt));
  add_output(element, attempt);
}

void add_property(pugi::xml_node owner, std::string_view name, std::string_view value) {
  pugi::xml_node properties = owner.child("properties");
  const pugi::xml_node property =
      (properties.empty() ? owner.append_child("properties") : properties).append_child("property");
  set(property, "name", name);
  set(property, "value", value);
}

void add_outcome(pugi::xml_node test, const TestResult& result) {
  if (!result.quarantine.empty()) {
    add_property(test, "quarantine", result.quarantine);
  }
  if (result.repeats) {
    add_property(test, "runs", std::to_string(result.repeats->rate.runs));
    add_property(test, "failures", std::to_string(result.repeats->rate.failures));
  }
  if (result.verdict == Verdict::skipped) {
    add_element_for(test, "skipped", result);
  } else if (is_bad(result.verdict)) {
    set_text(add_element_for(test, result.verdict == Verdict::failed ? "failure" : "error", result),
             placed_account_of(result));
  }
  for (const TestResult& attempt : result.earlier_failures) {
    add_attempt(test, result.flaky ? "flakyFailure" : "rerunFailure", attempt);
  }
  // An imported report may only say that there was a failure.
  if (result.flaky && result.earlier_failures.empty()) {
    add_attempt(test, "flakyFailure", {.verdict = Verdict::failed, .message = result.message});
  }
  add_output(test, result);
}

void cut_output(TestResult& result) {
  result.output = excerpt_of(result.output, k_case_output_limit);
  result.output.shrink_to_fit();
  std::ranges::for_each(result.earlier_failures, cut_output);
}

/// A file in several Vitest projects has one key, and a label for each.
bool repeats_label(const Node& node) {
  return std::ranges::any_of(node.parent->children, [&](const Node* sibling) {
    return sibling->occurrence < node.occurrence && sibling->label == node.label;
  });
}

/// The labels below the project. One that is repeated has its number, so that a case is called the
/// same whatever else is selected.
std::string case_name(const Node& node) {
  std::string name = node.label;
  if (node.occurrence > 1 && repeats_label(node)) {
    name += fmt::format(" ({})", node.occurrence);
  }
  return node.parent == nullptr || node.parent->parent == nullptr
             ? name
             : case_name(*node.parent) + " > " + name;
}

/// Empty if the document starts with anything but an element. It may be cut short.
pugi::xml_node top_element(pugi::xml_document& document, std::string_view start) {
  document.load_buffer(start.data(), start.size(), pugi::parse_default | pugi::parse_fragment);
  return document.first_child();
}

}  // namespace

void JUnitReport::on_result(const Node& node, const TestResult& result, bool counted) {
  if (!counted) {
    return;
  }
  Suite& suite = m_suites[node.root().id];
  suite.name = node.root().label;
  // Readers count the elements, and know no quarantine.
  const TestResult plain{.verdict = result.verdict};
  suite.summary.add(plain);
  m_summary.add(plain);
  suite.summary.duration += result.duration;
  cut_output(
      suite.cases.emplace_back(Case{case_name(node), node.id, node.location, result}).result);
}

void JUnitReport::on_stray_output(const Node& group, std::string_view text, bool /*has_failure*/) {
  Suite& suite = m_suites[group.root().id];
  suite.name = group.root().label;
  suite.stray_output = excerpt_of(suite.stray_output.append(text), k_case_output_limit);
}

void JUnitReport::on_summary(const Summary& summary) {
  m_summary.duration = summary.duration;
  m_summary.seed = summary.seed;
}

void JUnitReport::on_host(const Node& group, const EditorVersion& host) {
  Suite& suite = m_suites[group.root().id];
  suite.name = group.root().label;
  suite.hosts.push_back(group.parent == nullptr ? host.title() : group.label + ": " + host.title());
}

bool JUnitReport::is_one(std::string_view start) {
  pugi::xml_document document;
  return is_one_of(top_element(document, start).name(), {"testsuites", "testsuite"});
}

bool JUnitReport::is_own(std::string_view start) {
  pugi::xml_document document;
  const pugi::xml_node top = top_element(document, start);
  const pugi::xml_node test = top.child("testsuite").child("testcase");
  return std::string_view(top.name()) == "testsuites" &&
         std::string_view(top.attribute("name").value()) == "assay" &&
         (test.empty() || !test.attribute("assay-id").empty());
}

/// CI services show only one of such cases. Different tests come to one name by equal labels, by a
/// label that holds ` > ` or a number, or by projects of one name.
std::map<const JUnitReport::Case*, std::string> JUnitReport::renamed_cases() const {
  std::map<std::pair<std::string, std::string>, std::vector<const Case*>> by_name;
  for (const auto& [id, suite] : m_suites) {
    for (const Case& each : suite.cases) {
      by_name[{printable(suite.name), printable(each.name)}].push_back(&each);
    }
  }
  std::map<const Case*, std::string> renamed;
  for (auto& [names, cases] : by_name) {
    std::ranges::stable_sort(cases, {}, &Case::id);
    int number = 1;
    for (std::size_t index = 1; index < cases.size(); ++index) {
      std::string& name = renamed[cases[index]];
      do {
        name = fmt::format("{} ({})", names.second, ++number);
      } while (by_name.contains({names.first, name}));
    }
  }
  return renamed;
}

std::string JUnitReport::xml() const {
  const auto renamed = renamed_cases();
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set_totals(root, "assay", m_summary);
  if (m_shard) {
    set(root, "assay-shard", m_shard->json());
  }
  for (const auto& [id, suite] : m_suites) {
    pugi::xml_node element = root.append_child("testsuite");
    set_totals(element, suite.name, suite.summary);
    for (const std::string& host : suite.hosts) {
      add_property(element, "host", host);
    }
    if (m_summary.seed) {
      add_property(element, "seed", std::to_string(*m_summary.seed));
    }
    for (const Case& each : suite.cases) {
      const auto& [name, test_id, declared, result] = each;
      const pugi::xml_node test = element.append_child("testcase");
      set(test, "classname", suite.name);
      set(test, "name", renamed.contains(&each) ? renamed.at(&each) : name);
      set_time(test, result.duration);
      if (declared.line > 0) {
        set(test, "file", declared.file);
        set(test, "line", std::to_string(declared.line));
      }
      set(test, "assay-id", test_id);
      if (result.inputs != k_no_hash) {
        set(test, "assay-inputs", to_hex(result.inputs));
      }
      add_outcome(test, result);
    }
    if (!suite.stray_output.empty()) {
      set_text(element.append_child("system-out"), suite.stray_output);
    }
  }
  StringWriter writer;
  document.save(writer, "  ");
  return std::move(writer.text);
}

}  // namespace assay
