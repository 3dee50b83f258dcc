#include "adapters/dotnet/cobertura.hpp"

#include <pugixml.hpp>

#include "base/files.hpp"
#include "base/paths.hpp"
#include "base/regex.hpp"

namespace assay::dotnet {
namespace {

/// Empty if it is not there. A deterministic build names the repository's top `/_/`.
std::string source_named(std::string_view name, const Strings& folders, const std::string& root) {
  for (const std::string& folder : folders) {
    const std::string full = normal_path(join_path(folder, name));
    std::string_view inner = full;
    const bool is_mapped = consume(inner, "/_/");
    for (std::string_view top = root; top != parent_of(top); top = parent_of(top)) {
      if (const std::string path = join_path(top, inner); is_within(path, root) && is_file(path)) {
        return shorten_path(path, root);
      }
      if (!is_mapped) {
        break;
      }
    }
  }
  return "";
}

void add_line(const pugi::xml_node& line, Regions& regions) {
  static const Regex share(R"(\((\d{1,4})/(\d{1,4})\))");
  const int number = line.attribute("number").as_int();
  regions.push_back(
      Region::of_line(Region::Type::statement, number, line.attribute("hits").as_ullong()));
  // The format counts the arms that were taken, and does not say which.
  if (const auto arms = share.find(line.attribute("condition-coverage").value())) {
    for (int arm = 0; arm < parse_int(arms->at(2)); ++arm) {
      regions.push_back(
          Region::of_line(Region::Type::branch, number, arm < parse_int(arms->at(1)) ? 1 : 0));
      regions.back().arm = arm;
    }
  }
}

void add_class(const pugi::xml_node& type, Regions& regions) {
  for (const pugi::xml_node line : type.child("lines").children("line")) {
    add_line(line, regions);
  }
  for (const pugi::xml_node method : type.child("methods").children("method")) {
    const pugi::xml_node first = method.child("lines").first_child();
    if (!first.empty()) {
      const int last = method.child("lines").last_child().attribute("number").as_int();
      regions.push_back({.type = Region::Type::function,
                         .start = {first.attribute("number").as_int(), 0},
                         .end = {last, Position::k_line_end},
                         .count = first.attribute("hits").as_ullong(),
                         .name = fmt::format("{}.{}", type.attribute("name").value(),
                                             method.attribute("name").value())});
    }
  }
}

}  // namespace

Result<std::vector<FileCoverage>> read_cobertura(std::string_view xml, const std::string& root) {
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(xml.data(), xml.size()); !parsed) {
    return fail("its report is damaged: {} at byte {}", parsed.description(), parsed.offset);
  }
  const pugi::xml_node top = document.child("coverage");
  Strings folders;
  for (const pugi::xml_node source : top.child("sources").children("source")) {
    folders.emplace_back(source.child_value());
  }
  folders.emplace_back("/");
  std::map<std::string, Regions> by_name;
  for (const pugi::xml_node package : top.child("packages").children("package")) {
    for (const pugi::xml_node type : package.child("classes").children("class")) {
      add_class(type, by_name[type.attribute("filename").value()]);
    }
  }
  std::vector<FileCoverage> files;
  for (auto& [name, regions] : by_name) {
    const std::string file = source_named(name, folders, root);
    if (!file.empty() && !contains("/" + file, "/obj/")) {
      files.push_back({file, std::move(regions)});
    }
  }
  return files;
}

}  // namespace assay::dotnet
