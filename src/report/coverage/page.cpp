#include "report/coverage/page.hpp"

#include <set>

#include "base/text/json_object.hpp"
#include "report/coverage/table.hpp"
#include "report/escaping.hpp"
#include "report/html_page.hpp"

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
    html += "<tr>";
    for (std::size_t column = 0; column < cells.size(); ++column) {
      // A narrow page has no columns, so each cell brings its heading.
      html += fmt::format(R"(<{0} data-heading="{1}">{2}</{0}>)", is_file ? "td" : "th",
                          rows.front()[column], cells[column]);
    }
    html += "</tr>\n";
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
  std::string body = table_as_html(report) + R"(<ul class="legend" aria-label="Legend">
<li class="covered">ran</li><li class="partly">ran in part</li><li class="missed">never ran</li><li>3× is how often</li>
</ul>
)";
  for (std::size_t index = 0; index < report.files.size(); ++index) {
    body += source_as_html(report.files[index], index);
  }
  const std::string data = JsonObject().text("summary", coverage_as_text(report, {})).json();
  return html_page("Coverage", "coverage/page", data, body);
}

}  // namespace assay
