#include "ecosystems/javascript/coverage/import_graph.hpp"

#include <unordered_map>
#include <unordered_set>

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/javascript/coverage/script_facts.hpp"
#include "ecosystems/javascript/coverage/shared_state.hpp"
#include "ecosystems/javascript/coverage/source_rules.hpp"
#include "ecosystems/javascript/project/finder.hpp"
#include "ecosystems/javascript/project/test_command.hpp"
#include "node/package.hpp"

namespace assay::javascript {
namespace {

bool is_for_tests(std::string_view inner) {
  static const Regex folder(R"((^|/)(tests?|__tests__|__mocks__|spec)/)");
  return node::is_named_as_test(inner) || folder.found_in(inner);
}

class ImportGraph final : public DependencyGraph {
 public:
  ImportGraph(const Project& project, const Node& top, std::string root)
      : m_project(project), m_root(std::move(root)) {
    const std::string folder = join_path(m_root, project.name.folder);
    const Json manifest = node::read_manifest(folder).value_or(Json());

    m_is_extension = is_extension(manifest);
    for (const std::string& source : project.sources) {
      m_by_stem.emplace(stem_of(source), source);
    }
    for_each_node(top, [&](const Node& node) {
      if (node.kind != Kind::group && name_of(node.location.file) != node::k_manifest) {
        m_reaches.try_emplace(node.location.file);
      }
    });
    for (auto& [file, reach] : m_reaches) {
      follow(file, Link::runs, reach);
      for (const auto& [reached, how] : reach.files) {
        m_reached.insert(reached);
      }
    }
    follow_set_up();
  }

  Link link(const Node& test, const std::string& file) override {
    const auto [entry, is_new] = m_links.try_emplace({test.location.file, file});
    if (is_new) {
      entry->second = link_between(test.location.file, file);
      if (entry->second == Link::runs && state_of(test.location.file).is_left_by_tests) {
        entry->second = Link::reads;
      }
    }
    return entry->second;
  }

 private:
  struct Reach {
    std::unordered_map<std::string, Link> files;
    /// To the scripts that it does not name.
    Link to_all = Link::none;

    [[nodiscard]] Link to(const std::string& file) const {
      const auto found = files.find(file);
      return std::max(to_all, found == files.end() ? Link::none : found->second);
    }
  };

  static std::string stem_of(std::string_view file) {
    return std::string(name_of(file).substr(0, name_of(file).rfind('.')));
  }

  [[nodiscard]] bool serves_tests(const std::string& file) const {
    return m_reaches.contains(file) || is_for_tests(shorten_path(file, m_project.name.folder));
  }

  const ScriptFacts& facts_of(const std::string& file) {
    const auto [entry, is_new] = m_facts.try_emplace(file);
    if (is_new && node::is_script(file)) {
      entry->second = read_script_facts(m_root, file);
    }
    return entry->second;
  }

  bool is_compiled(const std::string& file) {
    const auto [entry, is_new] = m_compiled.try_emplace(file);
    if (is_new) {
      entry->second = is_compiled_output(m_root, file);
    }
    return entry->second;
  }

  /// This takes a parse, so it is asked only of the files that a change concerns.
  const SharedState& state_of(const std::string& file) {
    const auto [entry, is_new] = m_states.try_emplace(file);
    if (is_new && node::is_script(file)) {
      entry->second = find_shared_state(file, read_file(join_path(m_root, file)).value_or(""));
    }
    return entry->second;
  }

  void follow(const std::string& start, Link first, Reach& reach) {
    std::vector<std::pair<std::string, Link>> pending{{start, first}};
    while (!pending.empty()) {
      auto [file, how] = std::move(pending.back());
      pending.pop_back();
      const ScriptFacts& facts = facts_of(file);
      // Coverage shows such code only for the first test that needs it.
      const bool is_of_tests = serves_tests(file);
      how = facts.memoizes || (facts.is_lazy && is_of_tests) ? Link::reads : how;
      if (Link& known = reach.files[file]; known >= how) {
        continue;
      }
      reach.files[file] = how;
      reach.to_all = std::max({reach.to_all, facts.runs_anything ? how : Link::none,
                               facts.reads_anything && is_of_tests ? Link::reads : Link::none});
      for (const std::string& imported : facts.imports) {
        pending.emplace_back(imported, how);
      }
      for (const std::string& name : facts.mentions) {
        const auto [from, to] = m_by_stem.equal_range(node::is_script(name) ? stem_of(name) : "");
        for (auto named = from; named != to; ++named) {
          pending.emplace_back(named->second, is_of_tests ? Link::reads : Link::runs);
        }
      }
    }
  }

  /// What a framework loads for every test: its configuration, what that names, and loose helpers.
  void follow_set_up() {
    static const Regex configuration(
        R"(^(\.vscode-test|\.mocharc|(jest|babel)\.config|vite(st)?\.(config|workspace))\.)");
    std::string named;
    Link how = Link::runs;
    const Strings packages = packages_of(m_project, m_root);
    for (const std::string& package : packages) {
      const Json manifest = node::read_manifest(join_path(m_root, package)).value_or(Json());
      named += manifest["scripts"].dump() + manifest["mocha"].dump() + manifest["jest"].dump();
      how = contains(manifest["jest"].dump(), "globalSetup") ? Link::reads : how;
      for (const FolderEntry& entry : list_folder(join_path(m_root, package))) {
        if (const std::string file = join_path(package, entry.name);
            configuration.found_in(entry.name)) {
          named += read_file(join_path(m_root, file)).value_or("");
          m_set_up.files[file] = Link::reads;
          for (const std::string& imported : facts_of(file).imports) {
            follow(imported, Link::reads, m_set_up);
          }
          // That runs in a process which records nothing.
          how = facts_of(file).has_global_setup ? Link::reads : how;
        }
      }
    }
    for (const std::string& source : m_project.sources) {
      const std::string inner = shorten_path(source, package_holding(packages, source));
      const bool is_test = m_reaches.contains(source);
      if (!is_test && contains(named, inner.substr(0, inner.rfind('.')))) {
        follow(source, how, m_set_up);
      } else if (serves_tests(source) && (facts_of(source).has_root_hooks || !is_reached(source))) {
        follow(source, Link::runs, m_set_up);
      }
    }
  }

  [[nodiscard]] bool is_reached(const std::string& file) const { return m_reached.contains(file); }

  Link link_between(const std::string& test_file, const std::string& file) {
    if (is_compiled(file)) {
      return Link::reads;
    }
    const auto own = m_reaches.find(test_file);
    if (own == m_reaches.end()) {
      return Link::reads;
    }
    const Reach& reach = own->second;
    if (file.ends_with(".snap")) {
      return stem_of(file) == name_of(test_file) || !node::is_named_as_test(file) ? Link::reads
                                                                                  : Link::none;
    }
    if (!node::is_script(file)) {
      return Link::reads;
    }
    const bool is_test = m_reaches.contains(file) ||
                         (node::is_surely_test(file) && !is_file(join_path(m_root, file)));
    if (is_test && !reach.files.contains(file) && !m_set_up.files.contains(file)) {
      return reach.to_all == Link::reads ? Link::reads : Link::none;
    }
    // The editor loads an extension, and who loads a script that no test leads to is not known.
    const bool is_for_all = !is_reached(file) || (m_is_extension && !serves_tests(file)) ||
                            (!is_test && state_of(file).is_changed_by_loading);
    return std::max({reach.to(file), m_set_up.to(file), is_for_all ? Link::runs : Link::none});
  }

  const Project& m_project;
  std::string m_root;

  bool m_is_extension = false;
  std::unordered_multimap<std::string, std::string> m_by_stem;
  std::unordered_map<std::string, ScriptFacts> m_facts;
  std::unordered_map<std::string, SharedState> m_states;
  /// By test file.
  std::map<std::string, Reach> m_reaches;
  std::unordered_set<std::string> m_reached;
  std::unordered_map<std::string, bool> m_compiled;
  Reach m_set_up;
  std::map<std::pair<std::string, std::string>, Link> m_links;
};

}  // namespace

std::unique_ptr<DependencyGraph> import_graph(const Project& project, const Node& top,
                                              const std::string& root) {
  return std::make_unique<ImportGraph>(project, top, root);
}

}  // namespace assay::javascript
