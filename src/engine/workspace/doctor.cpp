#include "engine/workspace/doctor.hpp"

#include <algorithm>
#include <map>

#include "base/fs/paths.hpp"
#include "base/process/process.hpp"
#include "engine/workspace/left_out_search.hpp"

namespace assay {
namespace {

using Level = DoctorLine::Level;

Task<> ask_version(const Tool& tool, const Environment& environment, DoctorLine& finding) {
  Excerpt output;
  // Outside the workspace, no project file can make the tool fetch or run anything.
  const Command command{tool.version_command, "/", environment};
  const auto process =
      Process::start(command, {.output = [&](std::string_view bytes) { output.append(bytes); }});
  Result<Exit> exit = process ? Result<Exit>() : fail(process.error());
  if (process) {
    const Ticker deadline(std::chrono::seconds(20), [&] { (*process)->stop(); });
    exit = co_await (*process)->wait();
    co_await (*process)->finish();
  }
  const std::string text = output.text();
  const std::string_view first_line = trim(split(text, '\n').front());
  if (exit && exit->ok()) {
    finding.text = fmt::format("{} ({})", first_line, command.arguments.front());
  } else {
    finding.level = Level::problem;
    finding.text = fmt::format("{} does not work: {} {}. Install it again", tool.name,
                               exit ? "it " + exit->describe() : exit.error().message, first_line);
  }
}

/// `assay.toml` can set PATH and the like, so a tool is started only if assay's own environment
/// leads to it too, and with that environment.
DoctorLine examine_tool(const Tool& tool, const Ecosystem& ecosystem, const Workspace& workspace) {
  const Environment environment = own_environment();
  const std::string& program = tool.version_command.front();
  const std::vector<Tool> usual =
      ecosystem.build_system->tools(environment).value_or(std::vector<Tool>());
  DoctorLine finding{std::string(ecosystem.name)};
  if (std::ranges::count(usual, tool.version_command, &Tool::version_command) == 0 ||
      is_within(real_path(program).value_or(program), workspace.root())) {
    finding.level = Level::note;
    finding.text = fmt::format("{} is {}, which is not tried, as the workspace names or holds it",
                               tool.name, program);
  } else {
    run_loop(ask_version(tool, environment, finding));
  }
  return finding;
}

std::size_t count_tests(const Node& node) {
  std::size_t count = 0;
  for (const Node* child : node.children) {
    count += child->kind == Kind::group ? count_tests(*child) : 1;
  }
  return count;
}

void examine_project(Workspace& workspace, const LoadedProject& loaded,
                     std::vector<DoctorLine>& findings) {
  const Ecosystem& ecosystem = *loaded.ecosystem;
  std::vector<DoctorLine> own = ecosystem.build_system->examine(
      loaded.project, workspace.files(), workspace.settings(ecosystem), workspace.environment());
  for (const auto& [topic, place, message] : loaded.tree->remarks()) {
    const std::string text = fmt::format("{}:{}: {}", place.file, place.line, message);
    if (std::ranges::count(own, text, &DoctorLine::text) == 0) {
      own.push_back(
          {.level = topic == SourceDiagnostic::Topic::mistake ? Level::problem : Level::note,
           .text = text});
    }
  }
  for (DoctorLine& finding : own) {
    finding.topic = ecosystem.name;
    findings.push_back(std::move(finding));
  }
}

void examine_ecosystem(Workspace& workspace, const Ecosystem& ecosystem,
                       const std::vector<LoadedProject>& projects,
                       std::vector<DoctorLine>& findings) {
  const std::string topic(ecosystem.name);
  // Projects that share a manifest, as a module's packages do, share a line.
  std::map<std::string, std::pair<const Project*, std::size_t>> by_manifest;
  for (const LoadedProject& loaded : projects) {
    if (loaded.ecosystem == &ecosystem) {
      auto& [project, tests] = by_manifest[loaded.project.manifest];
      project = &loaded.project;
      tests += count_tests(loaded.tree->root());
    }
  }
  if (by_manifest.empty()) {
    findings.push_back({topic, Level::note, fmt::format("found no {}", ecosystem.looks_for)});
    return;
  }
  for (const auto& [manifest, found] : by_manifest) {
    const std::string facts = ecosystem.build_system->describe(*found.first, workspace.files(),
                                                               workspace.settings(ecosystem));
    findings.push_back(
        {topic, Level::fine,
         fmt::format("{}: {}; {} known", manifest, facts, count_of(found.second, "test"))});
    for (const LoadedProject& loaded : projects) {
      if (loaded.ecosystem == &ecosystem && loaded.project.manifest == manifest) {
        examine_project(workspace, loaded, findings);
      }
    }
  }
  const auto tools = ecosystem.build_system->tools(workspace.environment());
  if (!tools) {
    findings.push_back({topic, Level::problem, tools.error().message});
    return;
  }
  for (const Tool& tool : *tools) {
    findings.push_back(examine_tool(tool, ecosystem, workspace));
  }
}

}  // namespace

std::vector<DoctorLine> examine(Workspace& workspace) {
  const bool is_configured = is_file(join_path(workspace.root(), k_config_file));
  std::vector<DoctorLine> findings{
      {"workspace", Level::fine, workspace.root()},
      {"workspace", is_configured ? Level::fine : Level::note,
       fmt::format(fmt::runtime(is_configured ? "{} is valid" : "no {}, and none is needed"),
                   k_config_file)}};
  const auto projects = workspace.load({});
  if (!projects.empty()) {
    workspace.store().check();
    const Strings warnings = workspace.flush();
    for (const std::string& warning : warnings) {
      findings.push_back({"workspace", Level::problem, warning});
    }
    if (!workspace.store().problem()) {
      findings.push_back({"workspace", Level::fine, "state in " + workspace.state_folder()});
    }
  }
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    examine_ecosystem(workspace, ecosystem, projects, findings);
  }
  for (const auto& [path, what] : find_left_out(workspace, {}, projects)) {
    findings.push_back({"not run", Level::note, fmt::format("{} ({})", path, what)});
  }
  for (const std::string& folder : workspace.folders_set_aside()) {
    findings.push_back({"not run", Level::note,
                        fmt::format("{} (git ignores it, so it runs only when selected)", folder)});
  }
  return findings;
}

}  // namespace assay
