#include "report/coverage/exports.hpp"

#include <pugixml.hpp>
#include <sstream>

#include "base/fs/paths.hpp"
#include "base/result.hpp"
#include "base/text/unicode.hpp"
#include "base/time.hpp"

namespace assay {
namespace {

auto regions_of_type(const CoveredFile& file, Region::Type type) {
  return std::ranges::equal_range(file.regions, type, {}, &Region::type);
}

/// Readers go by a function's name, so namesakes are numbered.
std::vector<std::pair<std::string, const Region*>> named_functions(const CoveredFile& file) {
  std::map<std::string, int> uses;
  std::vector<std::pair<std::string, const Region*>> functions;
  for (const Region& function : regions_of_type(file, Region::Type::function)) {
    const int use = ++uses[function.name];
    functions.emplace_back(printable(function.name) + (use > 1 ? fmt::format(" ({})", use) : ""),
                           &function);
  }
  return functions;
}

template <class Value>
void put(pugi::xml_node element, const char* name, const Value& value) {
  element.append_attribute(name) = printable(fmt::format("{}", value)).c_str();
}

void put_rates(pugi::xml_node element, const CoverageTotals& totals) {
  put(element, "line-rate", fmt::format("{:.4f}", totals.lines.percent() / 100));
  put(element, "branch-rate", fmt::format("{:.4f}", totals.branches.percent() / 100));
  put(element, "complexity", 0);
}

pugi::xml_node put_line(pugi::xml_node lines, int number, std::uint64_t hits) {
  const pugi::xml_node line = lines.append_child("line");
  put(line, "number", number);
  put(line, "hits", hits);
  return line;
}

void put_class(pugi::xml_node element, const CoveredFile& file) {
  put(element, "name", name_of(file.file));
  put(element, "filename", file.file);
  put_rates(element, file.totals);
  pugi::xml_node methods = element.append_child("methods");
  for (const auto& [name, function] : named_functions(file)) {
    pugi::xml_node method = methods.append_child("method");
    put(method, "name", name);
    put(method, "signature", "");
    put_rates(method, {.lines = {function->count > 0 ? 1U : 0U, 1}});
    put_line(method.append_child("lines"), function->start.line, function->count);
  }
  std::map<int, Share> branches;
  for (const Region& branch : regions_of_type(file, Region::Type::branch)) {
    branches[branch.start.line].add({branch.count > 0 ? 1U : 0U, 1});
  }
  const pugi::xml_node lines = element.append_child("lines");
  for (const auto& [number, hits] : line_counts(file.regions)) {
    const pugi::xml_node line = put_line(lines, number, hits);
    const Share arms = branches[number];
    put(line, "branch", arms.total > 0);
    if (arms.total > 0) {
      put(line, "condition-coverage",
          fmt::format("{:.0f}% ({}/{})", arms.percent(), arms.covered, arms.total));
    }
  }
}

}  // namespace

std::string coverage_as_lcov(const CoverageReport& report) {
  std::string text;
  for (const CoveredFile& file : report.files) {
    const auto& [statements, lines, branches, functions] = file.totals;
    text += fmt::format("TN:\nSF:{}\n", printable(file.file));
    std::string counts;
    for (const auto& [name, function] : named_functions(file)) {
      text += fmt::format("FN:{},{}\n", function->start.line, name);
      counts += fmt::format("FNDA:{},{}\n", function->count, name);
    }
    text += fmt::format("{}FNF:{}\nFNH:{}\n", counts, functions.total, functions.covered);
    std::map<int, int> arms;
    for (const Region& branch : regions_of_type(file, Region::Type::branch)) {
      text += fmt::format("BRDA:{},0,{},{}\n", branch.start.line, arms[branch.start.line]++,
                          branch.count);
    }
    text += fmt::format("BRF:{}\nBRH:{}\n", branches.total, branches.covered);
    for (const auto& [line, count] : line_counts(file.regions)) {
      text += fmt::format("DA:{},{}\n", line, count);
    }
    text += fmt::format("LF:{}\nLH:{}\nend_of_record\n", lines.total, lines.covered);
  }
  return text;
}

std::string coverage_as_cobertura(const CoverageReport& report, const std::string& root) {
  pugi::xml_document document;
  pugi::xml_node top = document.append_child("coverage");
  put_rates(top, report.totals);
  put(top, "lines-covered", report.totals.lines.covered);
  put(top, "lines-valid", report.totals.lines.total);
  put(top, "branches-covered", report.totals.branches.covered);
  put(top, "branches-valid", report.totals.branches.total);
  put(top, "version", "assay");
  put(top, "timestamp", WallClock::now().time_since_epoch() / std::chrono::milliseconds(1));
  top.append_child("sources").append_child("source").text().set(printable(root).c_str());
  std::map<std::string_view, std::vector<const CoveredFile*>> folders;
  for (const CoveredFile& file : report.files) {
    folders[parent_of(file.file)].push_back(&file);
  }
  pugi::xml_node packages = top.append_child("packages");
  for (const auto& [folder, files] : folders) {
    pugi::xml_node package = packages.append_child("package");
    pugi::xml_node classes = package.append_child("classes");
    CoverageTotals totals;
    for (const CoveredFile* file : files) {
      totals.add(file->totals);
      put_class(classes.append_child("class"), *file);
    }
    put(package, "name", folder);
    put_rates(package, totals);
  }
  std::ostringstream xml;
  document.save(xml, "  ");
  return xml.str();
}

std::string coverage_as_cover_profile(const CoverageReport& report) {
  std::string text = "mode: set\n";
  for (const CoveredFile& file : report.files) {
    if (file.profile_name.empty()) {
      continue;
    }
    const auto lines = split(file.text, '\n');
    // Go counts columns in bytes, from 1.
    const auto place = [&](const Position& position) {
      const auto index = static_cast<std::size_t>(position.line - 1);
      const std::string_view line = index < lines.size() ? lines[index] : "";
      std::size_t bytes = 0;
      for (int units = 0; units < position.column && bytes < line.size();) {
        const std::size_t size = decode_utf8(line.substr(bytes)).size;
        units += static_cast<int>(utf16_length(line.substr(bytes, size)));
        bytes += size;
      }
      return fmt::format("{}.{}", position.line, bytes + 1);
    };
    for (const Region& block : regions_of_type(file, Region::Type::statement)) {
      text += fmt::format("{}:{},{} {} {}\n", file.profile_name, place(block.start),
                          place(block.end), block.weight, block.count > 0 ? 1 : 0);
    }
  }
  return text;
}

}  // namespace assay
