#include "ecosystems/dotnet/build/plain_build.hpp"

#include <algorithm>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"

namespace assay::dotnet {
namespace {

constexpr int k_checked_sdk = 10;

bool is_plain_definition(const std::string& file) {
  static const Regex unusual(
      R"((?i)<(Target|UsingTask|Sdk|P(re|ost)BuildEvent)\b|\bSdk\s*=|::Read|)"
      R"(<(Custom)?(Before|After)\w+(Targets|Props)\b|MSBuild\w*WarningsAs|Include="[^"]*\$\([^"]*\*)");
  const std::string text = read_text(file).value_or("");
  return !unusual.found_in(replace_all(text, R"(Sdk="Microsoft.NET.Sdk")", ""));
}

/// The restore lists the files that packages add to a build.
bool has_only_plain_packages(const BuildReport& report) {
  static const Regex imported(R"(<Import Project="\$\(NuGetPackageRoot\)[/\\]?([^/\\"]+))");
  // Their targets neither read the sources nor the compiled assembly.
  static const Regex plain(
      R"(^(system\..+|netstandard\.library|microsoft\.(net\.(test\.sdk|illink\.tasks)|)"
      R"((testplatform|testing|sourcelink|bcl|netframework)\..+|codecoverage|)"
      R"(build\.tasks\.git|codeanalysis\.\w*analyzers|)"
      R"(extensions\.(configuration|dependencyinjection|logging|options).*)|)"
      R"(xunit\.(core|runner\.visualstudio|v3\.core.*)|nunit|nunit3testadapter|mstest\..+|)"
      R"(coverlet\.(collector|msbuild)|dotnet\.reproduciblebuilds|minver|polysharp|shouldly|)"
      R"(emptyfiles)$)");
  for (const char* ending : {"props", "targets"}) {
    const std::string text = read_text(fmt::format("{}/{}.nuget.g.{}", parent_of(report.assets),
                                                   name_of(report.project), ending))
                                 .value_or("<Import ");
    for (std::string_view line : split_lines(text)) {
      const auto groups = imported.find(line);
      if (contains(line, "<Import ") && (!groups || !plain.found_in((*groups)[1]))) {
        return false;
      }
    }
  }
  return true;
}

}  // namespace

bool is_plain_build(const std::string& project, const std::vector<BuildReport>& reports,
                    const BuildInputs& inputs) {
  std::set<std::string_view> at_hand;
  for (const BuildReport& report : reports) {
    if (report.project == project) {
      for (const auto& [from, to] : report.compilation.libraries) {
        at_hand.insert(name_of(to));
      }
    }
  }
  const auto is_plain = [&](const BuildReport& report) {
    // MSBuild fetches a library's private dependency only once the library's code uses it.
    const auto is_at_hand = [&](const auto& copy) { return at_hand.contains(name_of(copy.to)); };
    return report.sdk_version == k_checked_sdk && !report.compilation.is_unusual &&
           !report.needs_mono() && std::ranges::all_of(report.compilation.libraries, is_at_hand) &&
           has_only_plain_packages(report);
  };
  return !reports.empty() && std::ranges::all_of(reports, is_plain) &&
         std::ranges::all_of(inputs.definitions, is_plain_definition);
}

}  // namespace assay::dotnet
