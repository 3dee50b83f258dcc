#include "report/coverage_page.hpp"

#include <set>
#include "hosts/runtime.hpp"
#include "report/coverage_table.hpp"
#include "report/escaping.hpp"

namespace assay {
namespace {

std::string table_as_html(const CoverageReport& report) {
  const std::vector<Strings> rows = coverage_rows(report);
  std::string html = "<table id=\"files\">\n";
  for (std::size_t index = 0; index < rows.size(); ++index) {
    const bool is_file = index > 0 && index <= report.files.size();
    Strings cells;
    std::ranges::transform(rows[index], std::back_inserter(cells), html_text);
    if (is_file) {
      cells.front() = fmt::format("<a href=\"#file{}\">{}</a>", index - 1, cells.front());
    }
    const std::string_view tag = is_file ? "td" : "th";
    html +=
        fmt::format("<tr><{0}>{1}</{0}></tr>\n", tag, join(cells, fmt::format("</{0}><{0}>", tag)));
  }
  html += "</table>\n";
  for (const std::string& remark : coverage_remarks(report)) {
    html += fmt::format("<p>{}</p>\n", html_text(remark));
  }
  return html;
}

std::string source_as_html(const CoveredFile& file, std::size_t index) {
  const auto counts = line_counts(file.regions);
  std::set<int> with_gaps;
  for (const Region& region : file.regions) {
    if (region.count == 0 && region.weight > 0) {
      with_gaps.insert(region.start.line);
    }
  }
  std::string html = fmt::format(
      "<section id=\"file{}\">\n<h2>{} <a href=\"#files\">all files</a></h2>\n<table>\n", index,
      html_text(printable(file.file)));
  int number = 0;
  for (const std::string_view line : split_lines(without_bom(file.text))) {
    const auto count = counts.find(++number);
    std::string_view state;
    if (count != counts.end()) {
      state = with_gaps.contains(number) ? "partly" : "covered";
      state = count->second == 0 ? "missed" : state;
    }
    html += fmt::format("<tr class=\"{}\"><td>{}</td><td>{}</td><td>{}</td></tr>\n", state, number,
                        state.empty() ? "" : fmt::format("{}×", count->second),
                        html_text(printable_block(line)));
  }
  return html + "</table>\n</section>\n";
}

}  // namespace

std::string coverage_as_html(const CoverageReport& report) {
  std::string body = table_as_html(report);
  for (std::size_t index = 0; index < report.files.size(); ++index) {
    body += source_as_html(report.files[index], index);
  }
  return fmt::format(R"(<!doctype html>
<html lang="en">
<head>
<meta charset="utf-8">
<meta http-equiv="Content-Security-Policy" content="default-src 'none'; style-src 'unsafe-inline'">
<meta name="viewport" content="width=device-width, initial-scale=1">
<title>Coverage</title>
<style>
{}</style>
</head>
<body>
<h1>Coverage</h1>
{}</body>
</html>
)",
                     runtime_text("coverage/page.css"), body);
}

}  // namespace assay
