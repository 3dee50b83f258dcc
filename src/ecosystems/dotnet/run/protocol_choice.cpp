#include "ecosystems/dotnet/run/protocol_choice.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/dotnet/expecto/protocol.hpp"
#include "ecosystems/dotnet/mtp/protocol.hpp"
#include "ecosystems/dotnet/project/global_json.hpp"
#include "ecosystems/dotnet/project/layout.hpp"
#include "ecosystems/dotnet/vstest/hang_timeout.hpp"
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

class ProtocolChooser {
 public:
  ProtocolChooser(ProjectContext& context, Assembly& assembly)
      : m_services(context.services()),
        m_context(context),
        m_assembly(assembly),
        m_report(assembly.report),
        m_folder(m_report) {}

  Task<Result<std::unique_ptr<Protocol>>> choose() {
    if (!is_meant_for_tests()) {
      co_return nullptr;
    }
    if (const Result<> fits = check_runtime(); !fits) {
      co_return fail(fits.error());
    }
    if (!is_expecto_program()) {
      co_return m_report.is_platform_application&& m_report.is_program ? for_platform()
                                                                       : for_vstest();
    }
    if (const Result<> ready = prepare_expecto(); !ready) {
      co_return fail(ready.error());
    }
    co_return co_await make_expecto_protocol(m_context, m_assembly);
  }

 private:
  using Choice = Result<std::unique_ptr<Protocol>>;

  [[nodiscard]] const std::string& manifest() const { return m_context.project().manifest; }

  [[nodiscard]] const Strings& users_arguments() const {
    return m_services.run_options().arguments;
  }

  /// Another framework's project can use Expecto for its assertions alone.
  [[nodiscard]] bool is_expecto_program() const {
    return !m_report.libraries.empty() && m_report.is_program && !m_folder.has("xunit.") &&
           !m_folder.has("nunit3.") && !m_folder.has("mstest.testadapter") &&
           !m_folder.has("tunit.");
  }

  [[nodiscard]] bool is_meant_for_tests() const {
    // Only the platform's own mode of `dotnet test` does not ask for IsTestProject.
    if (m_report.is_test_project == true ||
        (m_report.is_platform_application &&
         (m_report.is_test_project != false || chooses_testing_platform(m_report.project)))) {
      return true;
    }
    if (!m_report.libraries.empty()) {
      return m_report.is_program;
    }
    const bool seems_so = m_report.runtime != ".NETStandard" && !m_context.root().children.empty();
    if (seems_so && m_report.is_test_project == false) {
      m_context.warn(fmt::format("{} is not run for {}, as its IsTestProject is false", manifest(),
                                 m_report.framework));
      return false;
    }
    return seems_so;
  }

  [[nodiscard]] Result<> check_runtime() const {
    const std::string& assembly = m_report.assembly;
    std::string_view obstacle;
    if (!m_report.needs_mono()) {
      const auto config =
          read_file(assembly.substr(0, assembly.rfind('.')) + ".runtimeconfig.json");
      obstacle =
          contains(config.value_or(""), "Microsoft.WindowsDesktop.App") ? "needs Windows:" : "";
    } else if (!find_program("mono", m_assembly.environment)) {
      obstacle = "needs Mono, which is not on PATH: install it, or";
    } else if (m_services.run_options().debugging) {
      obstacle = "runs under Mono, to which assay cannot attach a debugger:";
    } else if (is_expecto_program()) {
      obstacle = "runs under Mono, where assay cannot follow Expecto:";
    }
    if (obstacle.empty()) {
      return {};
    }
    return fail(
        "{} {} name the target frameworks to run here in `frameworks`, under [dotnet] in "
        "assay.toml",
        m_report.framework, obstacle);
  }

  /// assay's own setting names the file in place of any other.
  Result<> load_settings(VsTestProperties properties) {
    if (const auto own = m_context.settings().get<std::string>("run_settings"); !own.empty()) {
      properties.run_settings = join_path(m_services.root(), own);
    }
    return load_run_settings(properties, m_services.scratch_path("results"))
        .map([&](RunSettings settings) { m_assembly.run_settings = std::move(settings); });
  }

  void take_program(std::string_view usual_folder, bool has_profile) {
    RunCommand& program = m_assembly.program = run_command_of(m_report, m_assembly.dotnet);
    if (program.folder.empty()) {
      program.folder = usual_folder;
    }
    if (!has_profile) {
      return;
    }
    if (const Result<> applied =
            apply_launch_profile(program, m_report.run, m_assembly.environment);
        !applied) {
      m_context.warn(applied.error().message);
    }
  }

  /// What holds for all target frameworks is said for one.
  [[nodiscard]] bool speaks_for_project() const {
    Strings frameworks = m_report.frameworks;
    if (const auto wanted = m_context.settings().get<Strings>("frameworks"); !wanted.empty()) {
      std::erase_if(frameworks,
                    [&](const auto& each) { return std::ranges::count(wanted, each) == 0; });
    }
    return frameworks.empty() || frameworks.back() == m_report.framework;
  }

  /// Only a whole run stands in for `dotnet test`, and so for its reports.
  void warn_of_unheeded(const Strings& names) const {
    if (!names.empty() && speaks_for_project() && m_context.runs_whole()) {
      m_context.warn(
          fmt::format("{} sets {}, which only `dotnet test` acts on. assay has --junit, --coverage "
                      "and --retries",
                      manifest(), join(names, ", ")));
    }
  }

  /// MSBuild would run those only along with the tests themselves.
  [[nodiscard]] Result<> check_hooks() const {
    static const Regex hook(
        R"((?is)(?:Before|After)Targets\s*=\s*["'](?:[^"']*;)?\s*VSTest\b(.*?)(?:</Target>|$))");
    static const Regex choice(
        R"((?i)<(VSTestTestCaseFilter|VSTestSetting|VSTestCLIRunSettings|RunSettingsFilePath)\b)");
    for (const std::string& file : Layout(m_services.files()).definition_of(m_report.project)) {
      const std::string text = read_file(file).value_or("");
      const auto target = hook.find(text);
      if (const auto property = target ? choice.find(target->at(1)) : std::nullopt) {
        return fail(
            "{} sets {} in a target around `VSTest`, which assay does not run: set it outside that "
            "target",
            shorten_path(file, m_services.root()), property->at(1));
      }
      if (target && speaks_for_project()) {
        m_context.warn(
            fmt::format("{} has a target that runs before or after `VSTest`, which assay does not "
                        "run: have it run after `Build`",
                        shorten_path(file, m_services.root())));
      }
    }
    return {};
  }

  Result<> prepare_expecto() {
    take_program(parent_of(m_report.project), !m_report.is_platform_application);
    if (m_report.is_platform_application && !users_arguments().empty()) {
      return fail("{} takes no arguments after --, as assay does not call its `main`", manifest());
    }
    append(m_assembly.program.arguments, users_arguments());
    return load_settings(m_report.vstest).and_then([&]() -> Result<> {
      const bool has_filter = !m_assembly.run_settings.filter.empty();
      if (m_report.is_platform_application
              ? has_filter || contains(m_report.run.platform_arguments, "filter")
              : has_filter && m_folder.has("testadapter.dll")) {
        return fail(
            "{} has a filter for Expecto's adapter, which assay does not go through: give Expecto "
            "itself a `Filter`, or mark those tests as pending",
            manifest());
      }
      return {};
    });
  }

  [[nodiscard]] Strings missing_for_vstest() const {
    Strings missing;
    // For .NET Framework, the SDK has the host.
    if (!m_folder.has("testhost.dll") && !(m_report.needs_mono() && m_report.is_test_project)) {
      missing.emplace_back("Microsoft.NET.Test.Sdk");
    }
    if (!m_folder.has("testadapter.dll") && !m_assembly.run_settings.names_adapters) {
      missing.push_back(adapter_for(m_folder));
    }
    return missing;
  }

  /// As with `dotnet test`, the arguments after `--` are settings.
  Choice for_vstest() {
    VsTestProperties properties = m_report.vstest;
    for (const std::string& argument : users_arguments()) {
      if (!contains(argument, "=") || argument.starts_with('-')) {
        return fail(
            "{} runs under VSTest, which takes only settings after --, such as "
            "NUnit.NumberOfTestWorkers=1, not '{}'",
            manifest(), argument);
      }
      properties.overrides.push_back(argument);
    }
    return load_settings(std::move(properties)).and_then([&]() -> Choice {
      if (const Strings missing = missing_for_vstest(); !missing.empty()) {
        return fail("{} has no test adapter, or no host for one: add {} with `dotnet add package`",
                    manifest(), join(missing, " and "));
      }
      warn_of_unheeded(m_report.vstest.unheeded);
      return check_hooks()
          .and_then([&] { return parse_hang_timeout(m_report.vstest.hang_timeout); })
          .map([&](std::optional<Duration> limit) {
            m_assembly.timeout = limit;
            return make_vstest_protocol(m_assembly);
          });
    });
  }

  /// `dotnet test` has three ways to such a program, and each reads other settings.
  Choice for_platform() {
    const bool is_chosen = chooses_testing_platform(m_report.project);
    const bool has_own_target = !is_chosen && m_report.run.replaces_vstest;
    const bool has_adapter = !is_chosen && !has_own_target && missing_for_vstest().empty();
    if (has_adapter && (m_report.vstest.shape_a_run() || !users_arguments().empty())) {
      return for_vstest();
    }
    const std::string_view folder =
        is_chosen ? std::string_view(m_services.root()) : parent_of(m_report.assembly);
    const bool is_bare = has_adapter && !m_report.run.forbids_vstest;
    take_program(has_own_target ? parent_of(m_report.project) : folder,
                 !has_own_target && !is_bare);
    RunCommand& program = m_assembly.program;
    if (has_own_target) {
      program.arguments = split_command_line(m_report.run.platform_arguments);
      append(program.arguments, m_report.vstest.overrides);
      program.variables = m_report.run.variables;
    }
    append(program.arguments, users_arguments());
    Strings words = program.arguments;
    for (const Environment* variables : {&program.variables, &m_assembly.environment}) {
      if (const std::string codes = value_of(*variables, "TESTINGPLATFORM_EXITCODE_IGNORE");
          !codes.empty()) {
        append(words, {"--ignore-exit-code", codes});
      }
    }
    Result<PlatformArguments> arguments =
        is_bare ? PlatformArguments{.least_tests = 0} : sort_platform_arguments(words);
    if (!arguments) {
      return fail("{} gives its program {}", manifest(), arguments.error().message);
    }
    std::string file = is_chosen || has_own_target ? "" : m_report.vstest.run_settings;
    if (!arguments->settings.empty()) {
      file = join_path(program.folder, arguments->settings);
    }
    warn_of_unheeded(arguments->unheeded);
    return load_settings({.run_settings = file}).map([&] {
      return make_platform_protocol(m_assembly, std::move(*arguments));
    });
  }

  RunServices& m_services;
  ProjectContext& m_context;
  Assembly& m_assembly;
  const BuildReport& m_report;
  OutputFolder m_folder;
};

}  // namespace

Task<Result<std::unique_ptr<Protocol>>> choose_protocol(ProjectContext& context,
                                                        Assembly& assembly) {
  ProtocolChooser chooser(context, assembly);
  co_return co_await chooser.choose();
}

}  // namespace assay::dotnet
