#include "engine/workspace/workspace.hpp"

#include <unordered_set>

#include "base/async/parallel.hpp"
#include "base/fs/paths.hpp"
#include "engine/workspace/scanning.hpp"

namespace assay {
namespace {

Strings with(Strings list, std::string item) {
  list.push_back(std::move(item));
  return list;
}

/// It need not exist. The links on the way are the user's, who named it, and are followed.
std::string resolve_folder(const std::string& path) {
  if (auto real = real_path(path); real || path == parent_of(path)) {
    return real.value_or(path);
  }
  return normal_path(join_path(resolve_folder(std::string(parent_of(path))), name_of(path)));
}

}  // namespace

Result<std::unique_ptr<Workspace>> Workspace::open(const std::string& folder,
                                                   const Config& overrides,
                                                   Environment environment) {
  const auto root = real_path(folder);
  if (!root || !is_folder(*root)) {
    return fail("'{}' is not a folder: give -C the folder that holds your projects", folder);
  }
  const std::string config_path = join_path(*root, k_config_file);
  auto config = (status_of(config_path) ? read_file(config_path) : "").and_then(parse_config);
  if (!config) {
    return fail(config.error());
  }
  config->take(overrides);
  const std::string chosen = value_of(environment, "ASSAY_STATE_DIR");
  std::string state_folder = chosen.empty() ? join_path(*root, StateFolder::k_default_name)
                                            : resolve_folder(normal_path(chosen));
  for (const auto& [name, value] : config->environment) {
    environment[name] = value;
  }
  return std::unique_ptr<Workspace>(
      new Workspace(*root, std::move(*config), std::move(environment), std::move(state_folder)));
}

Workspace::Workspace(const std::string& root, Config config, Environment environment,
                     std::string state_folder)
    : m_config(std::move(config)),
      m_environment(std::move(environment)),
      m_state(root, std::move(state_folder)),
      m_files(root, name_of(m_state.path()).starts_with('.') || !is_within(m_state.path(), root)
                        ? m_config.exclude
                        : with(m_config.exclude, m_state.path())),
      m_sources(root) {}

std::unique_ptr<Workspace> Workspace::copy_at(const std::string& root,
                                              std::string state_folder) const {
  return std::unique_ptr<Workspace>(
      new Workspace(root, m_config, m_environment, std::move(state_folder)));
}

const Settings& Workspace::settings(const Ecosystem& ecosystem) const {
  static const Settings none;
  const auto own = m_config.ecosystems.find(ecosystem.name);
  return own == m_config.ecosystems.end() ? none : own->second;
}

Settings Workspace::settings(const Ecosystem& ecosystem, const RunOptions& options) const {
  Settings all = settings(ecosystem);
  if (const auto own = options.settings.find(ecosystem.name); own != options.settings.end()) {
    all.take(own->second);
  }
  return all;
}

void Workspace::extend_path(const Strings& folders) {
  std::string& path = m_environment["PATH"];
  for (const std::string& folder : folders) {
    if (is_absolute(folder) && std::ranges::count(split(path, ':'), folder) == 0 &&
        is_folder(folder)) {
      path += (path.empty() ? "" : ":") + folder;
    }
  }
}

Store& Workspace::store() {
  if (!m_store) {
    // If it cannot be made, the store cannot be opened, which says so.
    static_cast<void>(m_state.make());
    const std::optional<Error>& refusal = m_state.refusal();
    m_store = refusal ? std::make_unique<Store>(*refusal)
                      : std::make_unique<Store>(join_path(m_state.path(), Store::k_file_name));
  }
  return *m_store;
}

IgnoredFolders& Workspace::ignored_folders() {
  return m_ignored ? *m_ignored : m_ignored.emplace(root(), m_environment);
}

Selection Workspace::expand(Selection selection) {
  for (const Selector& selector : std::exchange(selection.selectors, {})) {
    Strings paths;
    for (const Ecosystem& ecosystem : all_ecosystems()) {
      append(paths, selector.line > 0
                        ? Strings()
                        : ecosystem.build_system->projects_in(m_files, selector.path));
    }
    for (std::string& path : paths.empty() ? Strings{selector.path} : paths) {
      selection.selectors.push_back({selector.text, std::move(path), selector.line});
    }
  }
  return selection;
}

/// A project of its own in a folder that git ignores, such as another work tree, is no part of the
/// workspace until it is asked for.
bool Workspace::is_set_aside(const Project& project, const Selection& selection) {
  const std::string home(
      parent_of(project.listed_in.empty() ? project.manifest : project.listed_in));
  // One that has a failure was asked for before.
  if (home == "." || is_absolute(home) || selection.failed) {
    return false;
  }
  const std::string& ignored = ignored_folders().around(home);
  if (ignored.empty() || selection.points_into(ignored)) {
    return false;
  }
  m_set_aside.insert(ignored);
  return true;
}

std::vector<LoadedProject> Workspace::detect(const Selection& selection) {
  std::vector<LoadedProject> projects;
  for (const Ecosystem& ecosystem : all_ecosystems()) {
    for (Project& project :
         ecosystem.build_system->detect(m_files, selection, settings(ecosystem))) {
      if (selection.reaches(project.name, project.sources) && !is_set_aside(project, selection)) {
        projects.push_back({.ecosystem = &ecosystem, .project = std::move(project)});
      }
    }
  }
  return projects;
}

void Workspace::build_trees(std::vector<LoadedProject>& projects) {
  if (projects.empty()) {
    return;
  }
  auto scans = scan_projects(projects, root(), store(), m_warnings);
  parallel_for(projects.size(), [&](std::size_t index) {
    LoadedProject& loaded = projects[index];
    const std::string id = project_id(loaded.project.name);
    loaded.tree = std::make_shared<Tree>(id, loaded.project.label, std::move(scans[index]),
                                         store().nodes(id), loaded.ecosystem->linker);
  });
}

std::vector<LoadedProject> Workspace::load(const Selection& selection) {
  std::vector<LoadedProject> projects = detect(selection);
  build_trees(projects);
  for (const LoadedProject& loaded : projects) {
    store().put_changes(loaded.id(), loaded.tree->take_changes());
  }
  if (selection.selectors.empty() && !projects.empty()) {
    forget_all_but(projects);
  }
  return projects;
}

void Workspace::forget_all_but(const std::vector<LoadedProject>& projects) {
  std::unordered_set<std::string_view> present;
  for (const LoadedProject& project : projects) {
    present.insert(project.id());
  }
  for (const std::string& id : store().projects()) {
    const std::string folder = project_of(id).value_or(ProjectName()).folder;
    if (!present.contains(id) && std::ranges::none_of(m_set_aside, [&](const std::string& aside) {
          return is_within(folder, aside);
        })) {
      store().remove_project(id);
      m_state.forget_project(id, m_environment);
    }
  }
}

Result<> Workspace::clear(void (Store::*remove)(const std::string&)) {
  for (const LoadedProject& found : detect({})) {
    (store().*remove)(project_id(found.project.name));
  }
  const Strings problems = flush();
  return problems.empty() ? Result<>() : fail("{}", join(problems, "\n"));
}

Result<> Workspace::clear_coverage() {
  if (is_file(join_path(state_folder(), Store::k_file_name))) {
    store().remove_coverage(std::string(Store::k_imported));
  }
  return clear(&Store::remove_coverage);
}

Strings Workspace::flush() {
  if (m_store) {
    m_store->flush();
    if (auto problem = m_store->problem(); problem && !std::exchange(m_store_problem_told, true)) {
      m_warnings.push_back(std::move(*problem));
    }
  }
  return std::exchange(m_warnings, {});
}

}  // namespace assay
