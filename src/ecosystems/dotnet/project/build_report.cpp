#include "ecosystems/dotnet/project/build_report.hpp"

#include <algorithm>
#include <map>
#include <set>

#include "base/fs/paths.hpp"
#include "base/text/unicode.hpp"
#include "ecosystems/dotnet/project/project_file.hpp"

namespace assay::dotnet {
namespace {

constexpr int k_first_sdk_with_platform_mode = 10;

class ReportLines {
 public:
  explicit ReportLines(std::string_view text) {
    for (const std::string_view line : split_lines(text)) {
      if (const std::size_t sign = line.find('='); sign < line.size() - 1) {
        m_values[std::string(line.substr(0, sign))].emplace_back(line.substr(sign + 1));
      }
    }
  }

  const Strings& all(std::string_view name) { return m_values[std::string(name)]; }
  std::string one(std::string_view name) { return join(all(name), ""); }
  bool is(std::string_view name, std::string_view value) { return lowercase(one(name)) == value; }
  std::string decoded(std::string_view name) {
    return std::string(trim(percent_decoded(one(name))));
  }
  int major(std::string_view name) { return parse_int(leading_word(one(name))).value_or(0); }

  /// Stays empty if it is.
  std::string path(const std::string& written) {
    return written.empty() ? "" : resolve_msbuild_path(parent_of(one("project")), written);
  }

 private:
  std::map<std::string, Strings> m_values;
};

Strings entries_in(std::string_view list, char separator) {
  Strings entries;
  for (const std::string_view line : split_lines(list)) {
    for (const std::string_view entry : split(line, separator)) {
      if (!trim(entry).empty()) {
        entries.emplace_back(trim(entry));
      }
    }
  }
  return entries;
}

VsTestProperties vstest_properties(ReportLines& lines) {
  VsTestProperties properties{.run_settings = lines.path(lines.one("runSettings")),
                              .filter = lines.decoded("filter"),
                              .overrides = entries_in(lines.decoded("overrides"), ';'),
                              .results_folder = lines.path(lines.decoded("results")),
                              .console = lines.path(lines.decoded("console")),
                              .hang_timeout = lines.one("hangTimeout"),
                              .unheeded = lines.all("unheeded")};
  for (const std::string& folder : entries_in(lines.decoded("adapters"), ';')) {
    properties.adapter_folders.push_back(lines.path(folder));
  }
  return properties;
}

RunProperties run_properties(ReportLines& lines) {
  const std::string project = lines.one("project");
  RunProperties properties{
      .command = lines.decoded("runCommand"),
      .arguments = lines.decoded("runArguments"),
      .folder = lines.path(lines.decoded("runFolder")),
      .launch_settings = {lines.path(
                              join_path(lines.one("propertiesFolder"), "launchSettings.json")),
                          project.substr(0, project.rfind('.')) + ".run.json"},
      .platform_arguments = lines.decoded("platformArguments"),
      .replaces_vstest = lines.is("replacesVsTest", "true"),
      .forbids_vstest = lines.major("platformVersion") > 1 &&
                        lines.major("sdkVersion") >= k_first_sdk_with_platform_mode};
  for (const std::string& variable : lines.all("variable")) {
    const std::size_t sign = variable.find('=');
    properties.variables[variable.substr(0, sign)] = percent_decoded(variable.substr(sign + 1));
  }
  return properties;
}

bool is_from_package(const std::string& path, ReportLines& lines) {
  const std::string packages = lines.one("packages");
  return !packages.empty() && is_within(path, normal_path(packages));
}

std::vector<FileCopy> copies_in(ReportLines& lines, const std::string& name) {
  const Strings& from = lines.all(name);
  const Strings& to = lines.all(name + "To");
  std::vector<FileCopy> copies;
  for (std::size_t index = 0; index < std::min(from.size(), to.size()); ++index) {
    if (!is_from_package(from[index], lines)) {
      copies.push_back({lines.path(from[index]), lines.path(to[index])});
    }
  }
  return copies;
}

Compilation compilation_in(ReportLines& lines) {
  Compilation compilation{.arguments = lines.all("argument"),
                          .sources = lines.all("source"),
                          .assemblies = lines.all("against"),
                          .products = copies_in(lines, "product"),
                          .libraries = copies_in(lines, "local"),
                          .declarations = lines.path(lines.one("declarations")),
                          .is_shared = !lines.is("shared", "false"),
                          .is_unusual = !lines.all("unusual").empty()};
  const std::set<std::string> bound(lines.all("bound").begin(), lines.all("bound").end());
  std::erase_if(compilation.sources, [&](const std::string& path) { return bound.contains(path); });
  std::erase_if(compilation.assemblies,
                [&](const std::string& path) { return is_from_package(path, lines); });
  return compilation;
}

}  // namespace

std::string with_arguments_of(std::string_view earlier, std::string text) {
  if (ReportLines(text).all("argument").empty()) {
    ReportLines lines(earlier);
    for (const std::string& argument : lines.all("argument")) {
      text += "\nargument=" + argument;
    }
  }
  return text;
}

BuildReport parse_build_report(std::string_view text) {
  ReportLines lines(text);
  BuildReport report{.project = lines.one("project"),
                     .framework = lines.one("framework"),
                     .frameworks = entries_in(lines.one("frameworks"), ' '),
                     .runtime = lines.one("runtime"),
                     .assembly = lines.one("assembly"),
                     .assets = lines.one("assets"),
                     .sdk = lines.one("sdk"),
                     .sdk_libraries = lines.one("sdkLibraries"),
                     .is_program = lowercase(lines.one("outputType")).ends_with("exe"),
                     .is_platform_application = lines.is("isPlatformApplication", "true"),
                     .allows_parallel = !lines.is("inParallel", "false"),
                     .vstest = vstest_properties(lines),
                     .run = run_properties(lines),
                     .items = lines.all("item"),
                     .references = lines.all("reference"),
                     .libraries = lines.all("library"),
                     .sdk_version = lines.major("sdkVersion"),
                     .compilation = compilation_in(lines)};
  if (!lines.one("isTestProject").empty()) {
    report.is_test_project = lines.is("isTestProject", "true");
  }
  // The build itself writes these. A package's files change only with its version.
  for (const std::string& folder : {lines.one("intermediate"), lines.one("packages")}) {
    std::erase_if(report.items, [&](const std::string& item) {
      return !folder.empty() && is_within(item, normal_path(folder));
    });
  }
  return report;
}

}  // namespace assay::dotnet
