// A report's totals can disagree with its body, so only lines count.
#include <map>

#include "base/text/regex.hpp"
#include "importers/formats.hpp"

namespace assay::readers {
namespace {

bool add_cobertura_line(const pugi::xml_node& line, Regions& regions) {
  static const Regex share(R"(\((\d{1,4})/(\d{1,4})\))");
  constexpr int k_most_arms = 256;
  const int number = parse_int(line.attribute("number").value()).value_or(-1);
  const auto hits = hit_count(line.attribute("hits").value());
  if (number < 1 || !hits) {
    // Compilers put what they generate on line 0.
    return number == 0;
  }
  regions.push_back(Region::of_line(Region::Type::statement, number, *hits));
  // The format counts the arms that were taken, and does not say which.
  if (const auto arms = share.find(line.attribute("condition-coverage").value())) {
    for (int arm = 0; arm < parse_int(arms->at(2)) && arm < k_most_arms; ++arm) {
      regions.push_back(
          Region::of_line(Region::Type::branch, number, arm < parse_int(arms->at(1)) ? 1 : 0));
      regions.back().arm = arm;
    }
  }
  return true;
}

Result<> add_class(const Xml& xml, const pugi::xml_node& type, Regions& regions) {
  if (type.attribute("filename").empty()) {
    return damage(xml.line_of(type), "this <class> has no filename");
  }
  for (const pugi::xml_node line : type.child("lines").children("line")) {
    if (!add_cobertura_line(line, regions)) {
      return damage(xml.line_of(line), "this <line> needs a number and its hits");
    }
  }
  for (const pugi::xml_node method : type.child("methods").children("method")) {
    const pugi::xml_node first = method.child("lines").first_child();
    if (const int start = first.attribute("number").as_int(); start > 0) {
      const int last = method.child("lines").last_child().attribute("number").as_int();
      regions.push_back({.type = Region::Type::function,
                         .start = {start, 0},
                         .end = {std::max(start, last), Position::k_line_end},
                         .count = hit_count(first.attribute("hits").value()).value_or(0),
                         .name = fmt::format("{}.{}", type.attribute("name").value(),
                                             method.attribute("name").value())});
    }
  }
  return {};
}

}  // namespace

Result<ImportedRun> read_cobertura(const Xml& xml) {
  ImportedRun report{.is_coverage = true};
  for (const pugi::xml_node source : xml.top().child("sources").children("source")) {
    report.source_folders.emplace_back(trim(source.child_value()));
  }
  std::map<std::string, Regions> by_name;
  for (const pugi::xml_node package : xml.top().child("packages").children("package")) {
    for (const pugi::xml_node type : package.child("classes").children("class")) {
      if (auto added = add_class(xml, type, by_name[type.attribute("filename").value()]); !added) {
        return fail(added.error());
      }
    }
  }
  for (auto& [name, regions] : by_name) {
    report.coverage.push_back({name, std::move(regions)});
  }
  return report;
}

}  // namespace assay::readers
