#include "report/junit_report.hpp"

#include <pugixml.hpp>

#include "base/excerpt.hpp"
#include "base/unicode.hpp"
#include "model/shard.hpp"
#include "report/diff.hpp"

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

void add_outcome(pugi::xml_node test, const TestResult& result) {
  constexpr std::array k_elements{"skipped", "flakyFailure", "failure", "error"};
  if (result.verdict != Verdict::passed || result.flaky) {
    const pugi::xml_node outcome =
        test.append_child(k_elements.at(static_cast<std::size_t>(result.verdict)));
    set(outcome, "message", split(result.message, '\n').front());
    if (result.verdict != Verdict::skipped) {
      const auto& [file, line, end_line] = result.location;
      set(outcome, "type", result.reason == Reason::none ? "failure" : name_of(result.reason));
      set_text(outcome, (line == 0 ? "" : fmt::format("{}:{}: ", file, line)) + account_of(result));
    }
  }
  if (!result.output.empty()) {
    set_text(test.append_child("system-out"), result.output);
  }
}

}  // namespace

void JUnitReport::on_result(const Node& node, const TestResult& result, bool counted) {
  if (!counted) {
    return;
  }
  Suite& suite = m_suites[node.root().id];
  Strings path = node.path();
  suite.name = path.front();
  suite.summary.add(result);
  suite.summary.duration += result.duration;
  path.erase(path.begin(), path.begin() + (path.size() > 1 ? 1 : 0));
  Case& kept = suite.cases.emplace_back(Case{join(path, " > "), node.id, node.location, result});
  kept.result.output = excerpt_of(result.output, k_case_output_limit);
  kept.result.output.shrink_to_fit();
}

void JUnitReport::on_host(const Node& group, const HostFacts& host) {
  Suite& suite = m_suites[group.root().id];
  suite.name = group.root().label;
  suite.hosts.push_back(group.parent == nullptr ? host.title() : group.label + ": " + host.title());
}

std::string JUnitReport::xml() const {
  pugi::xml_document document;
  pugi::xml_node root = document.append_child("testsuites");
  set_totals(root, "assay", m_summary);
  if (m_shard) {
    set(root, "assay-shard", m_shard->json());
  }
  for (const auto& [id, suite] : m_suites) {
    pugi::xml_node element = root.append_child("testsuite");
    set_totals(element, suite.name, suite.summary);
    pugi::xml_node properties =
        suite.hosts.empty() ? pugi::xml_node() : element.append_child("properties");
    for (const std::string& host : suite.hosts) {
      const pugi::xml_node property = properties.append_child("property");
      set(property, "name", "host");
      set(property, "value", host);
    }
    for (const auto& [name, test_id, declared, result] : suite.cases) {
      const pugi::xml_node test = element.append_child("testcase");
      set(test, "classname", suite.name);
      set(test, "name", name);
      set_time(test, result.duration);
      if (declared.line > 0) {
        set(test, "file", declared.file);
        set(test, "line", std::to_string(declared.line));
      }
      set(test, "assay-id", test_id);
      add_outcome(test, result);
    }
  }
  StringWriter writer;
  document.save(writer, "  ");
  return std::move(writer.text);
}

}  // namespace assay
