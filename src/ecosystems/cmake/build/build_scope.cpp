#include "ecosystems/cmake/build/build_scope.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/build/build_errors.hpp"

namespace assay::cmake {
namespace {

std::string file_name_of(const Target& target) {
  return std::string(name_of(target.file));
}

bool is_loadable(const Target& target) {
  return !target.is_program && !target.file.empty() && !target.file.ends_with(".a");
}

bool has_word(const CTestEntry& entry, const std::string& name) {
  const Properties& properties = entry.properties;
  const auto names_it = [&](const std::string& text) {
    return text == name || contains(text + ":", "/" + name + ":") || contains(text, name + " ");
  };
  return std::ranges::any_of(entry.command, names_it) ||
         std::ranges::any_of(properties.environment, names_it) ||
         std::ranges::any_of(properties.environment_changes, names_it) ||
         std::ranges::any_of(properties.required_files, names_it);
}

bool sets_up_for(const NativeProgram& provider, const NativeProgram& user) {
  return std::ranges::any_of(provider.entries, [&](const auto& given) {
    const Strings& fixtures = given.first.properties.fixtures_set_up;
    return !fixtures.empty() && std::ranges::any_of(user.entries, [&](const auto& needed) {
      return std::ranges::find_first_of(fixtures, needed.first.properties.fixtures_required) !=
             fixtures.end();
    });
  });
}

/// It keeps the node that the tree has from a listing. With none, only a failure is worth one.
void add_unbuilt(const NodeInfo& info, const TestResult* failure, const Node& root,
                 Programs& programs) {
  const auto known = std::ranges::find_if(root.children, [&](const Node* node) {
    return node->confirmed && node->key == info.key && node->occurrence == info.occurrence;
  });
  if (known == root.children.end() && failure == nullptr) {
    return;
  }
  const auto program =
      known == root.children.end() ? unbuilt_program(info) : unbuilt_program(**known);
  if (failure != nullptr) {
    program->problem = *failure;
  }
  programs.push_back(program);
}

}  // namespace

BuildScope::BuildScope(const std::string& folder, const std::string& configuration,
                       ProgramTexts texts)
    : m_graph(folder, configuration),
      m_commands(read_test_commands(folder)),
      m_texts(std::move(texts)) {
  for (const Target& target : m_graph.targets()) {
    for (const std::string& name : target.is_program ? target.names : std::set<std::string>()) {
      // A name that two programs have tells nothing.
      const auto [named, is_new] = m_programs.emplace(name, &target);
      named->second = is_new ? &target : nullptr;
      if (m_commands.mentioned.contains(name) || m_commands.discovered.contains(name)) {
        m_tested.insert(&target);
      }
    }
  }
}

const Target* BuildScope::program_named(const std::string& name) const {
  const auto found = m_programs.find(name);
  return found == m_programs.end() ? nullptr : found->second;
}

const Target* BuildScope::target_of(const NativeProgram& program) const {
  const auto& [entry, registration] = program.entries.front();
  if (registration.command.empty()) {
    const auto own = m_commands.programs.find(entry.name);
    return own == m_commands.programs.end() ? nullptr : program_named(own->second);
  }
  const std::string& file = registration.command.at(registration.program);
  const Target* target = program_named(std::string(name_of(file)));
  return target != nullptr && (target->file == file || is_same_file(target->file, file)) ? target
                                                                                         : nullptr;
}

/// By its node below the project, which is one of CTest's tests or a program.
BuildScope::Targets BuildScope::programs_of(const Node& test) const {
  const Node* top = &test;
  while (top->parent != &test.root()) {
    top = top->parent;
  }
  Targets programs;
  const auto [first, last] = m_commands.programs.equal_range(top->key);
  std::for_each(first, last,
                [&](const auto& each) { programs.insert(program_named(each.second)); });
  if (const Target* same = program_named(top->key);
      same != nullptr || (top->confirmed && first == last)) {
    programs.insert(same);
  }
  return programs;
}

void BuildScope::narrow_to(const Nodes& tests, const std::string& workspace) {
  Targets wanted;
  std::map<std::string, Targets> by_source;
  for (const Node* test : tests) {
    const auto [compiling, is_new] = by_source.try_emplace(test->location.file);
    if (const std::string source = join_path(workspace, test->location.file); is_new) {
      std::ranges::copy_if(m_tested, std::inserter(compiling->second, compiling->second.end()),
                           [&](const Target* each) { return m_graph.compiles(*each, source); });
    }
    Targets own = programs_of(*test);
    // Only a listing has shown which of a source's programs has it.
    if (!top_level_test(*test).confirmed || test->location.file.empty() || own.empty()) {
      own.insert(compiling->second.begin(), compiling->second.end());
    }
    if (own.empty() || own.contains(nullptr)) {
      return;
    }
    wanted.merge(own);
  }
  m_wanted = std::move(wanted);
  if (!m_wanted.empty()) {
    leave_out_others();
  }
}

/// A program stays if building it also makes something that any test could use, such as data.
void BuildScope::leave_out_others() {
  std::set<std::string_view> built;
  std::set<std::string_view> loadables;
  for (const Target& target : m_graph.targets()) {
    if (m_wanted.contains(&target) || (target.is_default && !m_tested.contains(&target))) {
      built.merge(m_graph.reach_of(target));
    } else if (is_loadable(target)) {
      loadables.insert(target.node);
    }
  }
  const auto is_of_use = [&](std::string_view node) {
    return !built.contains(node) && (m_graph.has_own_steps(node) || loadables.contains(node));
  };
  std::set<std::string> names;
  for (const Target* program : m_tested) {
    if (!built.contains(program->node) &&
        std::ranges::none_of(m_graph.reach_of(*program), is_of_use)) {
      m_left_out.insert(program);
      names.insert(file_name_of(*program));
    }
  }
  m_texts.look_for(names);
}

bool BuildScope::is_for_tests(const Target& target) const {
  return m_tested.contains(&target) ||
         (!target.file.empty() && m_commands.mentioned.contains(file_name_of(target)));
}

bool BuildScope::is_needed(const Target& target) const {
  return (target.is_default || is_for_tests(target)) && !m_left_out.contains(&target);
}

Strings BuildScope::goals(Strings usual) const {
  if (usual.empty()) {
    usual = {"all"};
  }
  const bool leaves_any_out = !m_left_out.empty();
  const bool has_default = std::ranges::count(usual, "all") > 0;
  std::vector<const Target*> chosen;
  for (const Target& target : m_graph.targets()) {
    if (is_needed(target) &&
        (has_default ? leaves_any_out || !target.is_default : is_for_tests(target))) {
      chosen.push_back(&target);
    }
  }
  Strings goals = leaves_any_out && has_default ? Strings() : std::move(usual);
  // Make starts afresh for each goal, so those that the programs are made from are not named.
  std::set<std::string_view> reached;
  std::ranges::stable_partition(chosen, &Target::is_program);
  for (const Target* target : chosen) {
    if (!reached.contains(target->node)) {
      goals.push_back(target->goal);
      reached.merge(m_graph.reach_of(*target));
    }
  }
  return goals;
}

bool BuildScope::take_failure(std::string_view output, const PathResolver& paths) {
  const std::map<std::string, std::string> failures = m_graph.failures_in(output);
  std::set<std::string> placed;
  std::set<std::string> names;
  for (const Target& target : m_graph.targets()) {
    const auto reach = is_needed(target) ? m_graph.reach_of(target) : std::set<std::string_view>();
    for (const auto& [node, text] : failures) {
      if (reach.contains(node)) {
        placed.insert(node);
        m_broken.try_emplace(&target, build_error(text, paths));
        names.insert(file_name_of(target));
      }
    }
  }
  // Any test may need what a custom target does.
  if (failures.empty() || placed.size() < failures.size() || names.contains("")) {
    return false;
  }
  m_texts.look_for(names);
  const auto is_broken = [&](const Target* target) { return m_broken.contains(target); };
  const bool has_other_tests =
      m_wanted.empty() && std::ranges::any_of(m_commands.programs, [&](const auto& each) {
        return program_named(each.second) == nullptr;
      });
  return has_other_tests || !std::ranges::all_of(m_wanted.empty() ? m_tested : m_wanted, is_broken);
}

void BuildScope::add_late_programs(CTestListing& listing) const {
  for (CTestEntry& entry : listing.entries) {
    if (entry.command.empty() && listing.rules.runs_others_before(entry) &&
        m_commands.commands.count(entry.name) == 1) {
      entry.command = m_commands.commands.find(entry.name)->second;
    }
  }
}

bool BuildScope::may_use(const NativeProgram& program, const Target& other) const {
  const std::string name = file_name_of(other);
  const auto reaches_it = [&](const std::string& file) {
    return m_texts.may_use(file, name) || (is_loadable(other) && m_texts.loads_libraries(file));
  };
  const Registration& registration = program.entries.front().second;
  if (std::ranges::any_of(program.entries,
                          [&](const auto& each) { return has_word(each.first, name); }) ||
      (!registration.command.empty() &&
       reaches_it(registration.command.at(registration.program)))) {
    return true;
  }
  const Target* own = target_of(program);
  const auto reach = own == nullptr ? std::set<std::string_view>() : m_graph.reach_of(*own);
  return std::ranges::any_of(m_graph.targets(), [&](const Target& library) {
    return is_loadable(library) && reach.contains(library.node) && reaches_it(library.file);
  });
}

bool BuildScope::is_too_narrow(const NativePrograms& programs) const {
  return !m_left_out.empty() && std::ranges::any_of(programs, [&](const auto& program) {
    const Target* own = target_of(*program);
    if (!m_wanted.contains(own) || m_broken.contains(own)) {
      return false;
    }
    const auto needs_fixture = [](const auto& each) {
      return !each.first.properties.fixtures_required.empty();
    };
    return std::ranges::any_of(program->entries, needs_fixture) ||
           std::ranges::any_of(m_left_out,
                               [&](const Target* other) { return may_use(*program, *other); });
  });
}

const TestResult* BuildScope::failure_of(const NativeProgram& program,
                                         const NativePrograms& all) const {
  if (const auto own = m_broken.find(target_of(program)); own != m_broken.end()) {
    return &own->second;
  }
  for (const auto& [target, failure] : m_broken) {
    const auto is_its_set_up = [&, broken = target](const auto& other) {
      return sets_up_for(*other, program) && target_of(*other) == broken;
    };
    // The file that a failed build leaves is old code.
    if ((!target->file.ends_with(".a") && is_file(target->file) && may_use(program, *target)) ||
        std::ranges::any_of(all, is_its_set_up)) {
      return &failure;
    }
  }
  return nullptr;
}

/// A library's error is told by the test programs that it keeps from building.
const TestResult* BuildScope::untold_failure_of(const Target& target) const {
  const auto own = m_broken.find(&target);
  // One that only a test would need has had its tests filtered out.
  const auto is_discovered = [&](const std::string& name) {
    return m_commands.discovered.contains(name);
  };
  if (own == m_broken.end() ||
      (!target.is_default && std::ranges::none_of(target.names, is_discovered))) {
    return nullptr;
  }
  const auto tells_it = [&](const auto& other) {
    return m_tested.contains(other.first) && other.second.message == own->second.message;
  };
  return m_tested.contains(&target) || std::ranges::none_of(m_broken, tells_it) ? &own->second
                                                                                : nullptr;
}

Programs BuildScope::settle(NativePrograms programs, const Node& root) const {
  if (m_left_out.empty() && m_broken.empty()) {
    return {programs.begin(), programs.end()};
  }
  // These are what a discovery module registers for a program that is not there.
  std::erase_if(programs, [](const auto& program) {
    const CTestEntry& entry = program->entries.front().first;
    return entry.command.empty() && entry.is_generated();
  });
  Programs settled;
  Targets listed;
  for (const auto& program : programs) {
    const Target* target = target_of(*program);
    listed.insert(target);
    const NodeInfo node{.key = program->node.key,
                        .occurrence = program->node.occurrence,
                        .kind = program->is_discovered ? Kind::group : Kind::test,
                        .location = program->node.location};
    if (m_left_out.contains(target)) {
      add_unbuilt(node, nullptr, root, settled);
    } else if (const TestResult* failure = failure_of(*program, programs)) {
      add_unbuilt(node, failure, root, settled);
    } else {
      settled.push_back(program);
    }
  }
  for (const Target& target : m_graph.targets()) {
    const TestResult* failure = untold_failure_of(target);
    if (!listed.contains(&target) && (failure != nullptr || m_left_out.contains(&target))) {
      add_unbuilt({.key = file_name_of(target), .kind = Kind::group}, failure, root, settled);
    }
  }
  return settled;
}

}  // namespace assay::cmake
