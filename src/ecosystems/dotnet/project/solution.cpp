#include "ecosystems/dotnet/project/solution.hpp"

#include <map>
#include <pugixml.hpp>

#include "base/fs/manifest_file.hpp"
#include "base/fs/paths.hpp"
#include "base/text/json.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/dotnet/project/project_file.hpp"

namespace assay::dotnet {
namespace {

Result<Strings> paths_in_sln(std::string_view text) {
  static const Regex project(
      R"re(^\s*Project\("[^"]*"\)\s*=\s*"[^"]*"\s*,\s*"([^"]*)"(?:\s*,\s*"([^"]*)")?)re");
  static const Regex usual(R"(^\s*(\{[^}]*\})\.Debug\|Any CPU\.(ActiveCfg|Build\.0)\b)");
  if (!contains(text, "Microsoft Visual Studio Solution File")) {
    return fail("it lacks the header of a solution");
  }
  std::map<std::string, bool> is_built;
  for (const std::string_view line : split_lines(text)) {
    if (const auto groups = usual.find(line)) {
      is_built[lowercase(groups->at(1))] |= groups->at(2) != "ActiveCfg";
    }
  }
  Strings paths;
  for (const std::string_view line : split_lines(text)) {
    if (const auto groups = project.find(line);
        groups && is_built.try_emplace(lowercase(groups->at(2)), true).first->second) {
      paths.emplace_back(groups->at(1));
    }
  }
  return paths;
}

Result<Strings> paths_in_slnx(std::string_view text) {
  pugi::xml_document document;
  if (const auto parsed = document.load_buffer(text.data(), text.size()); !parsed) {
    return fail("it is not XML: {} at byte {}", parsed.description(), parsed.offset);
  }
  Strings paths;
  for (const pugi::xpath_node& project :
       document.select_nodes("/Solution/Project | /Solution/Folder/Project")) {
    bool is_built = true;
    for (const pugi::xml_node& build : project.node().children("Build")) {
      if (is_one_of(build.attribute("Solution").value(),
                    {"", "*|*", "Debug|*", "*|Any CPU", "Debug|Any CPU"})) {
        is_built = lowercase(build.attribute("Project").value()) != "false";
      }
    }
    if (is_built) {
      paths.emplace_back(project.node().attribute("Path").value());
    }
  }
  return paths;
}

/// A filter's paths start at its solution.
Result<Strings> paths_in_slnf(std::string_view text) {
  return Json::parse(text).and_then([](const Json& filter) -> Result<Strings> {
    const std::string solution = with_slashes(filter["solution"]["path"].text());
    if (solution.empty()) {
      return fail("it lacks solution.path");
    }
    Strings paths;
    for (const std::string& project : filter["solution"]["projects"].texts()) {
      paths.push_back(join_path(parent_of(solution), project));
    }
    return paths;
  });
}

}  // namespace

bool is_solution_file(std::string_view path) {
  return is_one_of(lowercase(ending_of(path)), {".sln", ".slnx", ".slnf"});
}

Result<Strings> read_solution(const std::string& path) {
  const char last = lowercase(path).back();
  const auto parse = last == 'n' ? paths_in_sln : (last == 'x' ? paths_in_slnx : paths_in_slnf);
  return read_manifest_file(path).and_then(parse).map([&](const Strings& written) {
    Strings projects;
    for (const std::string& each : written) {
      if (is_project_file(each)) {
        projects.push_back(resolve_msbuild_path(parent_of(path), each));
      }
    }
    return projects;
  });
}

}  // namespace assay::dotnet
