#include "report/spec_formats.hpp"

#include "base/json_object.hpp"
#include "base/unicode.hpp"
#include "hosts/runtime.hpp"
#include "report/escaping.hpp"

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

Strings message_lines(const SpecEntry& entry) {
  const std::string message = printable_block(entry.message);
  const auto all = split_lines(message);
  Strings lines(all.begin(), all.end());
  if (lines.size() > k_message_lines) {
    lines.resize(k_message_lines);
    lines.emplace_back("…");
  }
  return lines;
}

void write_text(const SpecEntry& entry, std::size_t depth, const Style& style, std::string& text) {
  const auto& verdict = entry.status.verdict;
  const std::string title = printable(entry.title);
  text +=
      fmt::format("{:{}}{} {}{}\n", "", 2 * depth,
                  style.paint(verdict ? colour_of(*verdict) : Colour::dim, mark_of(entry.status)),
                  depth == 0 ? style.paint(Colour::bold, title) : title,
                  style.paint(Colour::dim, remark_on(entry)));
  for (const std::string& line : message_lines(entry)) {
    text += fmt::format("{:{}}{}\n", "", 2 * depth + 4, style.paint(Colour::dim, line));
  }
  for (const SpecEntry& child : entry.children) {
    write_text(child, depth + 1, style, text);
  }
}

std::string as_text(const Spec& spec, const Style& style) {
  std::string text;
  for (const SpecEntry& project : spec.projects) {
    write_text(project, 0, style, text);
    text += '\n';
  }
  return text + totals_line(spec, style);
}

void write_markdown_body(const SpecEntry& entry, std::size_t depth, std::string& text) {
  // An indented block cannot be ended from within, as a fenced one can.
  const Strings lines = message_lines(entry);
  for (const std::string& line : lines) {
    text += fmt::format("\n{:{}}{}", "", 2 * depth + 4, line);
  }
  text += lines.empty() ? "" : "\n\n";
  for (const SpecEntry& child : entry.children) {
    text += fmt::format("{:{}}- {} {}{}\n", "", 2 * depth, mark_of(child.status),
                        markdown_text(child.title), remark_on(child));
    write_markdown_body(child, depth + 1, text);
  }
}

std::string as_markdown(const Spec& spec) {
  std::string text = "# Specification\n\n";
  for (const SpecEntry& project : spec.projects) {
    text += fmt::format("## {} {}\n\n", mark_of(project.status), markdown_text(project.title));
    write_markdown_body(project, 0, text);
    text += '\n';
  }
  return text + totals_line(spec, {});
}

std::string entries_as_json(const std::vector<SpecEntry>& entries) {
  JsonArray array;
  for (const auto& [node, title, status, message, seeds, children] : entries) {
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
    if (!message.empty()) {
      json.text("message", message);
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
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'; script-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Specification</title>
<style>
{}</style>
</head>
<body>
<pre>{}</pre>
<script type="application/json" id="spec">{}</script>
<script>
{}</script>
</body>
</html>
)",
                     runtime_text("spec/viewer.css"), html_text(as_text(spec, {})),
                     replace_all(as_json(spec), "<", "\\u003c"), runtime_text("spec/viewer.js"));
}

}  // namespace

Result<SpecFormat> spec_format_named(std::string_view name) {
  constexpr std::array<std::string_view, 4> k_names{"text", "markdown", "json", "html"};
  const auto* found = std::ranges::find(k_names, name);
  if (found == k_names.end()) {
    return fail("must be text, markdown, json or html, not '{}'", name);
  }
  return static_cast<SpecFormat>(found - k_names.begin());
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
