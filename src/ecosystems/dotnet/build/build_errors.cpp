#include "ecosystems/dotnet/build/build_errors.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/dotnet/project/project_file.hpp"

namespace assay::dotnet {
namespace {

constexpr std::size_t k_max_errors = 30;

/// Takes ` [project::TargetFramework=name]` off the end of a line. Either part can be missing.
void take_origin(std::string_view& line, BuildError& error) {
  static const Regex origin(
      R"( \[(?:(/.*?proj)(?:::(?:.*?TargetFramework=([^ ;\]]+))?.*)?|TargetFramework=([^ ;\]]+))\]$)");
  if (const auto groups = origin.find(line)) {
    error.project = groups->at(1);
    error.framework = groups->at(groups->at(1).empty() ? 3 : 2);
    line.remove_suffix(groups->at(0).size());
  }
}

}  // namespace

std::vector<BuildError> parse_build_errors(std::string_view output, const std::string& root) {
  static const Regex form(R"(^\s*(.*?)(?:\((\d+)[\d,-]*\))? ?: (?:\w+ )?error ?(\w*) ?:)");
  std::vector<BuildError> errors;
  for (std::string_view line : split_lines(output)) {
    const auto groups = form.find(line);
    // That one only says that some project has failed.
    if (!groups || groups->at(3) == "MSB4181") {
      continue;
    }
    BuildError& error = errors.emplace_back();
    take_origin(line, error);
    const std::string_view file = groups->at(1);
    if (!is_project_file(error.project)) {
      error.project = is_project_file(file) ? file : "";
    }
    error.text = replace_all(trim(line), root + "/", "");
    if (is_absolute(file) && is_within(file, root)) {
      error.location = {shorten_path(normal_path(file), root),
                        parse_int(groups->at(2)).value_or(0)};
    }
  }
  return errors;
}

TestResult build_failure(const std::vector<BuildError>& errors) {
  TestResult result = TestResult::errored(Reason::build, "");
  Strings lines;
  for (const BuildError& error : errors) {
    if (lines.size() < k_max_errors && std::ranges::count(lines, error.text) == 0) {
      lines.push_back(error.text);
    }
    if (result.location.file.empty()) {
      result.location = error.location;
    }
  }
  if (std::ranges::any_of(lines, [](const auto& line) { return contains(line, "error NU1"); })) {
    lines.emplace_back(
        "The packages could not be restored: check their names and versions, and the sources in "
        "nuget.config. `dotnet restore` tries again with more detail.");
  }
  result.message = excerpt_of(join(lines, "\n"), k_max_message);
  return result;
}

}  // namespace assay::dotnet
