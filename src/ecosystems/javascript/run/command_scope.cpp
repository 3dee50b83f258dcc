#include "ecosystems/javascript/run/command_scope.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "node/package.hpp"

namespace assay::javascript {

CommandScope::CommandScope(const CommandTests& tests, const ProjectContext& context,
                           const Node& top, const Nodes& selected)
    : m_tests(tests), m_context(context), m_top(top) {
  const bool takes_all =
      context.runs_whole() || context.services().selects_whole(context.project().name.folder);
  if (is_whole_run(context)) {
    m_breadth = Breadth::whole;
  } else if (takes_all && !context.only_discovers()) {
    m_breadth = Breadth::broad;
  }
  for (const Node* test : context.only_discovers() ? Nodes() : selected) {
    const bool is_check = is_one_of(test->handle, {k_check_handle, k_gate_handle});
    if ((!is_check || m_breadth != Breadth::broad) && (is_step(test) || !tests.has_only_steps)) {
      await(*test);
    }
  }
  choose_members();
}

void CommandScope::await(const Node& node) {
  const Node* child = &node;
  while (child->parent != nullptr && child->parent != &m_top) {
    child = child->parent;
  }
  if (child->parent == &m_top) {
    m_awaited.insert(child);
    m_runs_everything =
        m_runs_everything || (child->handle == k_gate_handle && m_breadth == Breadth::narrow);
  }
}

void CommandScope::go_on(const Batch& batch) {
  const bool is_listing = std::ranges::count(batch.unlisted, &m_top) > 0;
  m_breadth = is_listing && m_breadth != Breadth::narrow ? Breadth::broad : Breadth::narrow;
  m_runs_everything = false;
  // After a crash, the run has failed whatever a gate says.
  std::erase_if(m_awaited,
                [&](const Node* child) { return !is_listing || child->handle == k_gate_handle; });
  for (const Nodes* nodes : {&batch.tests, &batch.unlisted}) {
    for (const Node* node : *nodes) {
      await(*node);
    }
  }
  choose_members();
}

bool CommandScope::is_open_ended() const {
  return m_context.services().selects_by_name() || m_context.only_discovers();
}

std::string CommandScope::member_holding(const std::string& path) const {
  return package_holding(m_tests.members, path);
}

void CommandScope::choose_members() {
  m_spared_members.clear();
  std::set<std::string> needed;
  for (const Node* child : m_awaited) {
    needed.insert(member_holding(child->location.file));
  }
  if (m_breadth == Breadth::whole || m_runs_everything || is_open_ended() || needed.contains("")) {
    return;
  }
  // A broad run also looks for tests that no source shows, in the members that it does not know.
  std::set<std::string> known;
  for (const Node* child : m_top.children) {
    if (child->confirmed) {
      known.insert(member_holding(child->location.file));
    }
  }
  for (const std::string& member : m_tests.members) {
    const bool holds_needed = std::ranges::any_of(
        needed, [&](const std::string& each) { return is_within(each, member); });
    const bool is_settled = m_breadth == Breadth::narrow
                                ? !needed.empty() && !m_context.services().selects_whole(member)
                                : known.contains(member);
    if (!holds_needed && is_settled) {
      m_spared_members.insert(member);
    }
  }
}

void CommandScope::note_listed(const Node& child) {
  m_awaited.erase(&child);
}

std::string CommandScope::folder_of(const Step& step) const {
  return shorten_path(step.stage.command.folder, m_context.services().root());
}

std::string CommandScope::key_of(const Step& step) const {
  const std::string folder = folder_of(step);
  const std::string& own = m_context.project().name.folder;
  return folder == own ? step.stage.text
                       : fmt::format("{}: {}", shorten_path(folder, own), step.stage.text);
}

bool CommandScope::needs_nothing() const {
  if (m_tests.has_only_steps) {
    return m_breadth != Breadth::whole && m_awaited.empty() &&
           (m_breadth == Breadth::narrow || !m_tests.has_runners);
  }
  return m_breadth == Breadth::narrow && m_awaited.empty() && m_tests.named_launches == 0 &&
         m_tests.members.empty() && !m_top.children.empty() &&
         std::ranges::all_of(m_top.children, is_step);
}

bool CommandScope::awaits_a_step() const {
  return std::ranges::any_of(m_awaited, is_step);
}

bool CommandScope::awaits(const Step& step) const {
  const std::string key = key_of(step);
  return std::ranges::any_of(
      m_awaited, [&](const Node* child) { return is_step(child) && child->key == key; });
}

/// An extension's tests are a project of their own, even within a workspace.
bool CommandScope::is_foreign(const Step& step) const {
  const std::string& folder = step.stage.command.folder;
  return step.stage.role == Role::host ||
         (is_one_of(step.script, {"pretest", "test", "posttest"}) &&
          folder_of(step) != m_context.project().name.folder &&
          uses_hosts(folder, node::read_manifest(folder).value_or(Json())));
}

bool CommandScope::runs(const Step& step) const {
  const Role role = step.stage.role;
  for (const Step* each = &step; each != nullptr; each = each->parent) {
    if (m_tests.done.has_script(each->script)) {
      return false;
    }
  }
  if (is_foreign(step) || (role == Role::build && m_tests.skips_builds)) {
    return false;
  }
  if (m_breadth == Breadth::whole || (role != Role::check && role != Role::runner) ||
      awaits(step)) {
    return true;
  }
  const bool is_known = std::ranges::count(m_top.children, key_of(step), &Node::key) > 0;
  return role == Role::runner && !is_known && !m_context.only_discovers() &&
         (m_breadth == Breadth::broad || m_context.services().selects_whole(folder_of(step)));
}

bool CommandScope::wants_launch(const Step& step) const {
  bool has_label = m_tests.labels.empty();
  for (const Step* each = &step; each != nullptr; each = each->parent) {
    has_label = has_label || std::ranges::count(m_tests.labels, each->script) > 0;
  }
  return has_label && !m_spared_members.contains(folder_of(step));
}

bool CommandScope::is_served(int launches, bool has_wanted_file) const {
  if (m_breadth != Breadth::narrow || m_runs_everything || !m_awaited.empty() ||
      launches < m_tests.named_launches) {
    return false;
  }
  const bool knows_launches = m_tests.named_launches > 0 && m_tests.members.empty();
  return knows_launches || (has_wanted_file && !is_open_ended());
}

bool CommandScope::wants_member(const std::string& member) const {
  return m_breadth == Breadth::narrow && !m_context.services().selects_by_name() &&
         (m_context.services().points_into(member) ||
          std::ranges::any_of(m_awaited, [&](const Node* child) {
            return member_holding(child->location.file) == member;
          }));
}

}  // namespace assay::javascript
