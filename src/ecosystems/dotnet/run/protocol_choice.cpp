#include "ecosystems/dotnet/run/protocol_choice.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "ecosystems/dotnet/expecto/hook.hpp"
#include "ecosystems/dotnet/expecto/protocol.hpp"
#include "ecosystems/dotnet/mtp/protocol.hpp"
#include "ecosystems/dotnet/vstest/protocol.hpp"

namespace assay::dotnet {
namespace {

class OutputFolder {
 public:
  explicit OutputFolder(const BuildReport& report)
      : m_entries(list_folder(std::string(parent_of(report.assembly)))) {}

  [[nodiscard]] bool has(std::string_view part) const {
    return std::ranges::any_of(
        m_entries, [&](const FolderEntry& entry) { return contains(lowercase(entry.name), part); });
  }

 private:
  std::vector<FolderEntry> m_entries;
};

std::string adapter_for(const OutputFolder& folder) {
  if (folder.has("xunit.")) {
    return "xunit.runner.visualstudio";
  }
  if (folder.has("nunit.")) {
    return "NUnit3TestAdapter";
  }
  return folder.has("testframework")
             ? "MSTest.TestAdapter"
             : "xunit.runner.visualstudio, NUnit3TestAdapter or MSTest.TestAdapter";
}

Result<> check_platform(const BuildReport& report) {
  if (report.runtime == ".NETFramework" || lowercase(report.platform) == "windows") {
    return fail(
        "{} needs Windows: name the target frameworks to run here in `frameworks`, under [dotnet] "
        "in assay.toml",
        report.framework);
  }
  return {};
}

}  // namespace

Task<Result<std::unique_ptr<Protocol>>> choose_protocol(RunServices& services,
                                                        ProjectContext& context,
                                                        const Assembly& assembly) {
  const BuildReport& report = assembly.report;
  const OutputFolder folder(report);
  const bool uses_expecto = !report.libraries.empty();
  const bool is_meant_for_tests =
      report.is_test_project || report.is_platform_application ||
      (uses_expecto ? report.is_program
                    : report.runtime != ".NETStandard" && !context.root().children.empty());
  if (!is_meant_for_tests) {
    co_return nullptr;
  }
  if (const Result<> fits = check_platform(report); !fits) {
    co_return fail(fits.error());
  }
  // Another framework's project can use Expecto for its assertions alone.
  const bool has_other_framework = folder.has("xunit.") || folder.has("nunit3.") ||
                                   folder.has("mstest.testadapter") || folder.has("tunit.");
  if (uses_expecto && report.is_program && !has_other_framework) {
    const Result<std::string> hook = co_await compile_expecto_hook(
        services, assembly, join_path(context.state_folder(), "hook"));
    co_return hook.map(
        [&](const std::string& path) { return make_expecto_protocol(assembly, path); });
  }
  if (report.is_platform_application && report.is_program) {
    co_return make_platform_protocol(assembly);
  }
  Strings missing;
  if (!folder.has("testhost.dll")) {
    missing.emplace_back("Microsoft.NET.Test.Sdk");
  }
  if (!folder.has("testadapter.dll") && !assembly.run_settings.names_adapters) {
    missing.push_back(adapter_for(folder));
  }
  if (!missing.empty()) {
    co_return fail("{} has no test adapter, or no host for one: add {} with `dotnet add package`",
                   context.project().manifest, join(missing, " and "));
  }
  co_return make_vstest_protocol(assembly);
}

}  // namespace assay::dotnet
