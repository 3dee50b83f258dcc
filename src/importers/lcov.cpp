// Tracefiles, as geninfo(1) of lcov 1 and 2 describes them.
#include <map>

#include "importers/formats.hpp"

namespace assay::readers {
namespace {

using Fields = std::vector<std::string_view>;

/// From a field to the end, since a function's name may hold commas.
std::string_view from_field(const Fields& fields, std::size_t first) {
  return {fields[first].begin(), fields.back().end()};
}

/// What lies between `SF:` and `end_of_record`.
class LcovRecord {
 public:
  explicit LcovRecord(std::string_view file) : m_file(file) {}

  /// False if the fields do not fit the tag.
  bool take(std::string_view tag, const Fields& fields) {
    if (!is_one_of(tag, {"DA", "BRDA", "FN", "FNDA", "FNL", "FNA"})) {
      return true;
    }
    if (fields.size() < 2) {
      return false;
    }
    if (tag == "DA") {
      return add(Region::Type::statement, fields[0], fields[1], 0);
    }
    if (tag == "BRDA") {
      return fields.size() > 3 &&
             add(Region::Type::branch, fields[0], fields.back() == "-" ? "0" : fields.back(),
                 m_arms[fields[0]]++);
    }
    if (tag == "FN") {
      const bool has_end = fields.size() > 2 && parse_int(fields[1]).has_value();
      const std::string_view name = from_field(fields, has_end ? 2 : 1);
      return declare(name, fields[0], fields[has_end ? 1 : 0]) && count(name, "0", name);
    }
    if (tag == "FNL") {
      return declare(fields[0], fields[1], fields.back());
    }
    return tag == "FNDA" ? count(from_field(fields, 1), fields[0], from_field(fields, 1))
                         : fields.size() > 2 && count(fields[0], fields[1], from_field(fields, 2));
  }

  FileCoverage finish() {
    for (auto& [key, function] : m_functions) {
      if (function.start.line > 0) {
        m_regions.push_back(std::move(function));
      }
    }
    return {std::string(m_file), std::move(m_regions)};
  }

 private:
  bool add(Region::Type type, std::string_view line, std::string_view hits, int arm) {
    const int number = parse_int(line).value_or(-1);
    const auto count = hit_count(hits);
    if (number > 0 && count) {
      m_regions.push_back(Region::of_line(type, number, *count));
      m_regions.back().arm = arm;
    }
    return number >= 0 && count.has_value();
  }

  bool declare(std::string_view key, std::string_view first, std::string_view last) {
    Region& function = m_functions[key];
    function.type = Region::Type::function;
    function.start = {parse_int(first).value_or(-1), 0};
    function.end = {std::max(function.start.line, parse_int(last).value_or(0)),
                    Position::k_line_end};
    return function.start.line >= 0;
  }

  bool count(std::string_view key, std::string_view hits, std::string_view name) {
    Region& function = m_functions[key];
    function.name = name;
    function.count += hit_count(hits).value_or(0);
    return hit_count(hits).has_value();
  }

  std::string_view m_file;
  Regions m_regions;
  /// By name, or by the index that lcov 2 gives.
  std::map<std::string_view, Region> m_functions;
  std::map<std::string_view, int> m_arms;
};

bool is_lcov_tag(std::string_view tag) {
  return !tag.empty() && std::ranges::all_of(tag, [](char c) { return c >= 'A' && c <= 'Z'; });
}

}  // namespace

Result<ImportedRun> read_lcov(Lines lines) {
  ImportedRun report{.is_coverage = true};
  std::optional<LcovRecord> record;
  for (std::size_t number = 1; number <= lines.size(); ++number) {
    const std::string_view line = trim(without_bom(lines[number - 1]));
    const std::string_view tag = line.substr(0, line.find(':'));
    const std::string_view rest = line.substr(std::min(line.size(), tag.size() + 1));
    if (line.empty() || line.starts_with('#') || tag == "TN") {
      continue;
    }
    if (tag == "SF" && !record) {
      record.emplace(rest);
    } else if (line == "end_of_record" && record) {
      report.coverage.push_back(record->finish());
      record.reset();
    } else if (!record || tag == "SF") {
      return damage(number, "{} is missing before this", record ? "end_of_record" : "an SF: line");
    } else if (tag == line || !is_lcov_tag(tag) || !record->take(tag, split(rest, ','))) {
      return damage(number, "this is no line of lcov's");
    }
  }
  if (record) {
    return damage(lines.size(), "the file ends without end_of_record");
  }
  return report;
}

}  // namespace assay::readers
