#include "ecosystems/dotnet/project/build_report.hpp"

#include <map>

#include "base/fs/paths.hpp"
#include "ecosystems/dotnet/project/project_file.hpp"

namespace assay::dotnet {

BuildReport parse_build_report(std::string_view text) {
  std::map<std::string_view, Strings> values;
  for (const std::string_view line : split_lines(text)) {
    if (const std::size_t sign = line.find('='); sign < line.size() - 1) {
      values[line.substr(0, sign)].emplace_back(line.substr(sign + 1));
    }
  }
  const auto one = [&](std::string_view name) { return join(values[name], ""); };
  BuildReport report{.project = one("project"),
                     .framework = one("framework"),
                     .runtime = one("runtime"),
                     .platform = one("platform"),
                     .assembly = one("assembly"),
                     .assets = one("assets"),
                     .sdk = one("sdk"),
                     .is_program = lowercase(one("outputType")).ends_with("exe"),
                     .is_test_project = lowercase(one("isTestProject")) == "true",
                     .is_platform_application = lowercase(one("isPlatformApplication")) == "true",
                     .items = values["item"],
                     .references = values["reference"],
                     .libraries = values["library"]};
  const std::string frameworks = one("frameworks");
  for (const std::string_view framework : split(frameworks, ' ')) {
    if (!framework.empty()) {
      report.frameworks.emplace_back(framework);
    }
  }
  if (const std::string settings = one("runSettings"); !settings.empty()) {
    report.run_settings = resolve_msbuild_path(parent_of(report.project), settings);
  }
  // The build itself writes these. A package's files change only with its version.
  for (const std::string& folder : {one("intermediate"), one("packages")}) {
    std::erase_if(report.items, [&](const std::string& item) {
      return !folder.empty() && is_within(item, normal_path(folder));
    });
  }
  return report;
}

}  // namespace assay::dotnet
