#include "report/coverage/table.hpp"

#include <span>
#include "base/result.hpp"
#include "report/escaping.hpp"

namespace assay {
namespace {

constexpr std::size_t k_stale_files_named = 5;

/// Rounding never makes it all or nothing.
std::string cell_of(const Share& share) {
  const bool is_exact = share.covered == 0 || share.covered == share.total;
  return share.total == 0
             ? "-"
             : fmt::format("{:.1f}% ({}/{})",
                           is_exact ? share.percent() : std::clamp(share.percent(), 0.1, 99.9),
                           share.covered, share.total);
}

}  // namespace

std::vector<Strings> coverage_rows(const CoverageReport& report) {
  std::vector<Strings> rows{{"File"}};
  for (const CoveredFile& file : report.files) {
    rows.push_back({printable(file.file) + (file.is_partial ? " *" : "")});
  }
  rows.push_back({"Total"});
  for (const auto& [name, part] : k_coverage_measures) {
    if ((report.totals.*part).total > 0) {
      rows.front().push_back(capitalised(name));
      for (std::size_t index = 0; index < report.files.size(); ++index) {
        rows[index + 1].push_back(cell_of(report.files[index].totals.*part));
      }
      rows.back().push_back(cell_of(report.totals.*part));
    }
  }
  return rows;
}

Strings coverage_remarks(const CoverageReport& report) {
  Strings remarks;
  if (std::ranges::any_of(report.files, &CoveredFile::is_partial)) {
    remarks.emplace_back("Partial files (*) lack the coverage of tests that an edit has outdated.");
  }
  if (const std::size_t count = report.stale.size(); count > 0) {
    Strings named = report.stale;
    named.resize(std::min(count, k_stale_files_named));
    remarks.push_back(fmt::format(
        "Left out, since an edit has outdated their coverage: {}{}.", printable(join(named, ", ")),
        count > named.size() ? fmt::format(" and {} more", count - named.size()) : ""));
  }
  if (!remarks.empty()) {
    remarks.emplace_back("To renew it: assay run --coverage");
  }
  return remarks;
}

namespace {

std::string table_of(const std::vector<Strings>& rows, const Style& style) {
  std::vector<std::size_t> widths(rows.front().size());
  for (const Strings& row : rows) {
    for (std::size_t column = 0; column < row.size(); ++column) {
      widths[column] = std::max(widths[column], fmt::formatted_size("{}", row[column]));
    }
  }
  std::string text;

  for (const Strings& row : rows) {
    std::string line = fmt::format("{:<{}}", row.front(), widths.front());
    for (std::size_t column = 1; column < row.size(); ++column) {
      line += fmt::format("  {:>{}}", row[column], widths[column]);
    }
    const bool is_frame = &row == &rows.front() || &row == &rows.back();
    text += (is_frame ? style.paint(Colour::bold, line) : line) + "\n";
  }
  return text;
}

}  // namespace

std::string coverage_as_text(const CoverageReport& report, const Style& style) {
  std::string text = report.files.empty() ? "" : table_of(coverage_rows(report), style);
  for (const std::string& remark : coverage_remarks(report)) {
    text += style.paint(Colour::yellow, remark) + "\n";
  }
  return text;
}

std::string coverage_as_markdown(const CoverageReport& report) {
  std::string text;
  for (Strings& row : coverage_rows(report)) {
    row.front() = markdown_text(row.front());
    const bool is_head = text.empty();
    text += fmt::format("| {} |\n", join(row, " | "));
    if (is_head) {
      text += fmt::format("|---|{}\n", join(Strings(row.size() - 1, "---:|"), ""));
    }
  }
  for (const std::string& remark : coverage_remarks(report)) {
    text += fmt::format("\n{}\n", markdown_text(remark));
  }
  return text;
}

}  // namespace assay
