#include "report/tree/spec_formats.hpp"

#include <set>

#include "base/text/json_object.hpp"
#include "base/text/unicode.hpp"
#include "model/enum_names.hpp"
#include "report/escaping.hpp"
#include "report/html_page.hpp"
#include "report/run/diff.hpp"

namespace assay {
namespace {

constexpr int k_spec_version = 1;
/// The JSON has all of a message.
constexpr std::size_t k_message_lines = 10;

std::string_view mark_of(const Status& status) {
  constexpr std::array k_marks{"↷", "✓", "✗", "!"};
  return status.verdict ? k_marks.at(static_cast<std::size_t>(*status.verdict)) : "·";
}

/// What a mark alone does not make plain.
std::string remark_on(const SpecEntry& entry) {
  const auto& [verdict, stale] = entry.status;
  Strings remarks;
  if (entry.seeds) {
    remarks.push_back(count_of(*entry.seeds, "seed"));
  }
  if (entry.children.empty() && verdict != Verdict::passed) {
    remarks.emplace_back(verdict ? name_of(*verdict) : "not run");
  }
  if (entry.node->last && entry.node->last->flaky) {
    remarks.emplace_back("flaky");
  }
  if (stale && entry.children.empty()) {
    remarks.emplace_back("stale");
  }
  return (entry.node->kind == Kind::fuzz ? " FUZZ" : "") +
         (remarks.empty() ? "" : fmt::format(" ({})", join(remarks, ", ")));
}

std::string totals_line(const Spec& spec, const Style& style) {
  return fmt::format("{}{}{}{}\n", totals_of(spec.totals, style),
                     spec.not_run > 0 ? fmt::format(", {} not run", spec.not_run) : "",
                     spec.stale > 0 ? fmt::format(" ({} stale)", spec.stale) : "",
                     spec.fuzz_targets > 0
                         ? "; " + count_of(spec.fuzz_targets, "fuzz target") + " among them"
                         : "");
}

Strings first_lines(std::string_view text) {
  const std::string block = printable_block(text);
  const auto all = split_lines(block);
  Strings lines(all.begin(), all.end());
  if (lines.size() > k_message_lines) {
    lines.resize(k_message_lines);
    lines.emplace_back("…");
  }
  return lines;
}

/// Long values may start alike, so of those only the difference is shown.
Strings value_lines(const Comparison& comparison) {
  const Strings expected = first_lines(comparison.expected);
  const Strings actual = first_lines(comparison.actual);
  if (std::max(expected.size(), actual.size()) > k_message_lines) {
    Strings lines{"- expected, + actual"};
    append(lines, first_lines(diff_of(comparison)));
    return lines;
  }
  Strings lines;
  for (const auto& [name, value] : {std::pair{"expected:", &expected}, {"actual:", &actual}}) {
    lines.push_back(fmt::format("{:9} {}", name, value->empty() ? "" : value->front()));
    for (std::size_t index = 1; index < value->size(); ++index) {
      lines.push_back(fmt::format("{:9} {}", "", (*value)[index]));
    }
  }
  return lines;
}

/// Writes the entries of one project.
class SpecWriter {
 public:
  SpecWriter(std::string& text, const Style& style) : m_text(text), m_style(style) {}

  void write_text(const SpecEntry& entry, std::size_t depth) {
    const auto& verdict = entry.status.verdict;
    const std::string title = printable(entry.title);
    m_text += fmt::format(
        "{:{}}{} {}{}\n", "", 2 * depth,
        m_style.paint(verdict ? colour_of(*verdict) : Colour::dim, mark_of(entry.status)),
        depth == 0 ? m_style.paint(Colour::bold, title) : title,
        m_style.paint(Colour::dim, remark_on(entry)));
    for (const std::string& line : failure_lines(entry)) {
      m_text += fmt::format("{:{}}{}\n", "", 2 * depth + 4, m_style.paint(Colour::dim, line));
    }
    for (const SpecEntry& child : entry.children) {
      write_text(child, depth + 1);
    }
  }

  void write_markdown_body(const SpecEntry& entry, std::size_t depth) {
    // An indented block cannot be ended from within, as a fenced one can.
    const Strings lines = failure_lines(entry);
    for (const std::string& line : lines) {
      m_text += fmt::format("\n{:{}}{}", "", 2 * depth + 4, line);
    }
    m_text += lines.empty() ? "" : "\n\n";
    for (const SpecEntry& child : entry.children) {
      m_text += fmt::format("{:{}}- {} {}{}\n", "", 2 * depth, mark_of(child.status),
                            markdown_text(child.title), remark_on(child));
      write_markdown_body(child, depth + 1);
    }
  }

 private:
  Strings failure_lines(const SpecEntry& entry) {
    const std::optional<TestResult>& failure = entry.failure;
    if (!failure ||
        (failure->reason == Reason::build && !m_build_errors.insert(failure->message).second)) {
      return {};
    }
    Strings lines = first_lines(failure->message);
    if (failure->comparison) {
      append(lines, value_lines(*failure->comparison));
    }
    if (!failure->location.file.empty()) {
      lines.push_back("at " + m_style.place(failure->location));
    }
    return lines;
  }

  std::string& m_text;
  const Style& m_style;
  /// Each errs many tests, and is shown once.
  std::set<std::string_view> m_build_errors;
};

std::string as_text(const Spec& spec, const Style& style) {
  std::string text;
  for (const SpecEntry& project : spec.projects) {
    SpecWriter(text, style).write_text(project, 0);
    text += '\n';
  }
  return text + totals_line(spec, style);
}

std::string as_markdown(const Spec& spec) {
  const Style plain;
  std::string text = "# Specification\n\n";
  for (const SpecEntry& project : spec.projects) {
    text += fmt::format("## {} {}\n\n", mark_of(project.status), markdown_text(project.title));
    SpecWriter(text, plain).write_markdown_body(project, 0);
    text += '\n';
  }
  return text + totals_line(spec, plain);
}

void add_failure(JsonObject& json, const TestResult& failure) {
  if (!failure.message.empty()) {
    json.text("message", failure.message);
  }
  if (failure.reason != Reason::none) {
    json.text("reason", name_of(failure.reason));
  }
  if (const auto& comparison = failure.comparison) {
    json.text("expected", comparison->expected).text("actual", comparison->actual);
  }
  json.object("failedAt", JsonObject()
                              .text_or_null("file", failure.location.file)
                              .number_or_null("line", failure.location.line));
}

std::string entries_as_json(const std::vector<SpecEntry>& entries) {
  JsonArray array;
  for (const auto& [node, title, status, failure, seeds, children] : entries) {
    JsonObject json;
    json.text("id", node->id)
        .text("kind", name_of(node->kind))
        .text("label", node->label)
        .text("title", title)
        .text_or_null("file", node->location.file)
        .number_or_null("line", node->location.line)
        .text_or_null("verdict", status.verdict ? name_of(*status.verdict) : "")
        .flag("stale", status.stale);
    if (node->last) {
      json.milliseconds("durationMs", node->last->duration).flag("flaky", node->last->flaky);
    }
    if (seeds) {
      json.number("seeds", *seeds);
    }
    if (failure) {
      add_failure(json, *failure);
    }
    array.add(json.raw("children", entries_as_json(children)));
  }
  return array.json();
}

std::string as_json(const Spec& spec) {
  const Summary& totals = spec.totals;
  return JsonObject()
      .number("schemaVersion", k_spec_version)
      .object("totals", JsonObject()
                            .number("passed", totals.passed)
                            .number("failed", totals.failed)
                            .number("errored", totals.errored)
                            .number("skipped", totals.skipped)
                            .number("flaky", totals.flaky)
                            .number("notRun", spec.not_run)
                            .number("stale", spec.stale)
                            .number("fuzzTargets", spec.fuzz_targets))
      .raw("projects", entries_as_json(spec.projects))
      .line();
}

/// The viewer replaces the text, which stays for a reader that runs no scripts.
std::string as_html(const Spec& spec) {
  const std::string data =
      JsonObject().raw("spec", trim(as_json(spec))).text("markdown", as_markdown(spec)).json();
  return html_page("Specification", "spec/viewer", data,
                   fmt::format("<pre>{}</pre>\n", html_text(as_text(spec, {}))));
}

}  // namespace

Result<SpecFormat> spec_format_named(std::string_view name) {
  constexpr EnumNames<SpecFormat, 4> k_names{"text", "markdown", "json", "html"};
  const auto format = k_names.value(name);
  if (!format) {
    return fail("must be text, markdown, json or html, not '{}'", name);
  }
  return *format;
}

std::string write_spec(const Spec& spec, SpecFormat format, const Style& style) {
  switch (format) {
    case SpecFormat::text:
      return as_text(spec, style);
    case SpecFormat::markdown:
      return as_markdown(spec);
    case SpecFormat::json:
      return as_json(spec);
    default:
      return as_html(spec);
  }
}

}  // namespace assay
