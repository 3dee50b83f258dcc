#include "engine/affected/affected_tests.hpp"

#include <algorithm>
#include <unordered_set>

namespace assay {
namespace {

using Link = ChangeDetector::Link;
using NodeSet = std::unordered_set<const Node*>;

bool has_failed(const Node& node) {
  return node.last && is_bad(node.last->verdict);
}

/// A failed build of the whole project says nothing about one test.
bool has_broken_group(const Node& test) {
  for (const Node* group = test.parent; group != nullptr; group = group->parent) {
    if (group->kind == Kind::group && has_failed(*group) &&
        (group->parent != nullptr || group->last.value_or(LastResult()).reason != Reason::build)) {
      return true;
    }
  }
  return false;
}

bool holds_failure(const Node* node) {
  return node->kind != Kind::bench &&
         (has_failed(*node) || std::ranges::any_of(node->children, holds_failure));
}

/// Returns whether a node holds spared tests and nothing else, and then leaves it to the caller.
bool gather_spared(const Node& node, const NodeSet& tests, Strings& ids) {
  if (tests.contains(&node)) {
    return true;
  }
  Strings whole;
  for (const Node* child : node.children) {
    if (gather_spared(*child, tests, ids)) {
      whole.push_back(child->id);
    }
  }
  if (node.kind == Kind::group && node.parent != nullptr && !whole.empty() &&
      whole.size() == node.children.size()) {
    return true;
  }
  append(ids, whole);
  return false;
}

bool holds_unlisted_file(const Node* node) {
  return node->kind == Kind::group &&
         (node->children.empty() ? node->parent != nullptr && !node->confirmed
                                 : std::ranges::any_of(node->children, holds_unlisted_file));
}

class Assessor {
 public:
  Assessor(Workspace& workspace, InputHasher& hasher, const LoadedProject& project)
      : m_workspace(workspace), m_project(project), m_change_detector(workspace, hasher, project) {}

  AffectedTests by_last_runs(const Selection& selection, bool measures_edits) {
    m_affected_tests.has_change = m_change_detector.needs_build();
    return judge(selection, m_affected_tests.has_change,
                 [&](const Node& test) -> std::optional<AffectedReason> {
                   if (!test.last || test.last->partial) {
                     return AffectedReason();
                   }
                   const Changes& changes =
                       m_change_detector.since(test.last->inputs, test.last->footprint);
                   auto cause = cause_among(changes, test, test.last->footprint);
                   if (!cause && measures_edits && source_rules().loads_sources_late()) {
                     cause = cause_to_measure(changes, test);
                   }
                   m_affected_tests.has_change = m_affected_tests.has_change || cause.has_value();
                   const DataDependencies* left = m_change_detector.footprint(test.last->footprint);
                   if (cause && left != nullptr && left->products.contains(test.id) &&
                       !holds_failure(&test) && !has_broken_group(test) &&
                       std::ranges::all_of(changes, &Change::is_code)) {
                     m_affected_tests.products[test.id] = left->products.at(test.id);
                   }
                   return cause;
                 });
  }

  AffectedTests by_git(const Selection& selection, const GitChanges& git,
                       const InputRecord& inputs) {
    const Changes changes = concerning(git, inputs);
    for (const auto& [file, text] : git.earlier_texts) {
      if (auto outline = std::ranges::count(changes, file, &Change::path) > 0
                             ? source_rules().outline(file, text)
                             : std::nullopt) {
        m_earlier.emplace(file, std::move(*outline));
      }
    }
    return judge(selection, !changes.empty(), [&](const Node& test) {
      auto cause = cause_among(changes, test, k_no_hash);
      return cause || !has_link(changes, test) ? cause : cause_since_revision(changes, test);
    });
  }

 private:
  [[nodiscard]] const SourceRules& source_rules() const {
    return *m_project.ecosystem->source_rules;
  }

  AffectedTests judge(const Selection& selection, bool has_changed,
                      const std::function<std::optional<AffectedReason>(const Node&)>& cause_of) {
    const Node& root = m_project.tree->root();
    const Picks picks = select(selection, *m_project.tree, m_project.project.name);
    NodeSet spared;
    for (const Pick& pick : runnable(picks.nodes)) {
      const Node& test = *pick.node;
      std::optional<AffectedReason> cause = cause_of(test);
      if (holds_failure(&test) || has_broken_group(test)) {
        cause = {.type = AffectedReason::Type::failed};
      }
      if (cause) {
        m_affected_tests.chosen.emplace(test.id, std::move(*cause));
      } else {
        spared.insert(&test);
      }
    }
    gather_spared(root, spared, m_affected_tests.spared);
    m_affected_tests.needs_build =
        has_changed ||
        std::ranges::any_of(picks.nodes,
                            [](const Pick& pick) {
                              return holds_failure(pick.node) || holds_unlisted_file(pick.node);
                            }) ||
        has_failed(root);
    return std::move(m_affected_tests);
  }

  bool has_link(const Changes& changes, const Node& test) {
    return std::ranges::any_of(changes, [&](const Change& change) {
      return m_change_detector.link(test, change) != Link::none;
    });
  }

  /// `last_run` is the footprint of the run that the changes have come after, if there is one.
  std::optional<AffectedReason> cause_among(const Changes& changes, const Node& test,
                                            Hash last_run) {
    const auto& recordings = m_change_detector.recordings_of(test);
    const bool is_recorded = !recordings.empty() && recordings.front()->is_per_test;
    std::optional<AffectedReason> cause;
    for (const Change& change : changes) {
      const Link link = m_change_detector.link(test, change);
      if (link == Link::reads) {
        return AffectedReason{.type = AffectedReason::Type::dependency, .file = change.path};
      }
      if (link == Link::runs && !cause) {
        cause = {.type = AffectedReason::Type::dependency, .file = change.path};
      }
    }
    if (!cause || !is_recorded) {
      return cause;
    }
    for (const CoverageRecord* recording : recordings) {
      const DataDependencies* left = m_change_detector.footprint(recording->footprint);
      auto outdated = m_change_detector.outdates(*recording, test);
      if (outdated && (last_run == recording->footprint || last_run == k_no_hash)) {
        return outdated;
      }
      if (outdated || left == nullptr || is_unsound(*left, test)) {
        cause->doubt = "its coverage is out of date";
      } else if (recording->starts_programs) {
        cause->doubt = "it runs programs that coverage cannot follow";
      }
    }
    return cause->doubt.empty() ? std::nullopt : cause;
  }

  /// An edit to a function that no test runs leaves its file stale until one test loads it.
  std::optional<AffectedReason> cause_to_measure(const Changes& changes, const Node& test) {
    for (const Change& change : changes) {
      const auto loads = [&](const CoverageRecord* each) {
        return m_change_detector.has_hits(*each, change.path);
      };
      if (m_change_detector.link(test, change) == Link::runs &&
          std::ranges::any_of(m_change_detector.recordings_of(test), loads) &&
          m_considered.insert(change.path).second &&
          m_workspace.store().measured_content(change.path) !=
              m_workspace.sources().of(change.path).content) {
        return AffectedReason{.type = AffectedReason::Type::dependency,
                              .file = change.path,
                              .doubt = "one test must run to measure it again"};
      }
    }
    return std::nullopt;
  }

  static bool is_unsound(const DataDependencies& footprint, const Node& test) {
    return test.kind != Kind::group &&
           (footprint.unsound.contains(test.id) || is_unsound(footprint, *test.parent));
  }

  /// For a test whose recordings hold for the files as they are now.
  std::optional<AffectedReason> cause_since_revision(const Changes& changes, const Node& test) {
    for (const Change& change : changes) {
      if (m_change_detector.link(test, change) == Link::none) {
        continue;
      }
      const auto earlier = m_earlier.find(change.path);
      const auto now = m_workspace.sources().of(change.path, &source_rules()).outline;
      std::optional<CodeChange> undoing;
      if (now && earlier != m_earlier.end()) {
        undoing.emplace(*now, earlier->second);
      }
      for (const CoverageRecord* recording : m_change_detector.recordings_of(test)) {
        if (!undoing || !undoing->is_within_functions() ||
            !m_change_detector.footprint(recording->footprint)->measured.contains(change.path)) {
          return AffectedReason{.type = AffectedReason::Type::dependency, .file = change.path};
        }
        if (const CodeFunction* function =
                undoing->first_run(m_change_detector.hits_now(*recording, change.path))) {
          return AffectedReason{AffectedReason::Type::function, change.path, function->name};
        }
      }
    }
    return std::nullopt;
  }

  Changes concerning(const GitChanges& git, const InputRecord& inputs) {
    const InputCover built(inputs);
    std::unordered_set<std::string_view> data(m_change_detector.data_files().begin(),
                                              m_change_detector.data_files().end());
    data.insert(k_config_file);
    // What is gone is in no list, but may have lain beside what is.
    std::unordered_set<std::string_view> folders;
    for (const HashedInput& each : inputs.inputs) {
      if (each.input.shape == Input::Shape::path && source_rules().is_source(each.input.path)) {
        folders.insert(parent_of(each.input.path));
      }
    }
    const DataDependencies* latest =
        m_change_detector.footprint(m_workspace.store().latest_footprint(m_project.id()));
    Changes changes;
    for (const std::string& file : git.files) {
      const bool was_near =
          !status_of(join_path(m_workspace.root(), file)) &&
          (folders.contains(parent_of(file)) ||
           (!is_absolute(file) && is_within(file, m_project.project.name.folder)));
      const bool was_read =
          latest != nullptr && (latest->readers.contains(file) ||
                                latest->listings.contains(std::string(parent_of(file))));
      if (built.has(file) || data.contains(file) || was_near || was_read) {
        changes.push_back({file, built.has(file) && !was_read && source_rules().is_source(file)});
      }
    }
    return changes;
  }

  Workspace& m_workspace;
  const LoadedProject& m_project;
  ChangeDetector m_change_detector;
  AffectedTests m_affected_tests;
  std::map<std::string, CodeOutline> m_earlier;
  std::set<std::string> m_considered;
};

}  // namespace

AffectedTests assess(Workspace& workspace, InputHasher& hasher, const LoadedProject& project,
                     const Selection& selection, bool measures_edits) {
  return Assessor(workspace, hasher, project).by_last_runs(selection, measures_edits);
}

AffectedTests assess(Workspace& workspace, const LoadedProject& project, const Selection& selection,
                     const GitChanges& changes, const InputRecord& inputs) {
  InputHasher hasher(workspace.root(), workspace.state_folder());
  return Assessor(workspace, hasher, project).by_git(selection, changes, inputs);
}

AffectedTests narrowed(AffectedTests affected_tests, const Tree& tree,
                       const std::function<bool(const AffectedReason&)>& stays) {
  NodeSet spared;
  for (const std::string& id : std::exchange(affected_tests.spared, {})) {
    spared.insert(tree.find(id));
  }
  std::erase_if(affected_tests.chosen, [&](const auto& choice) {
    return !stays(choice.second) && spared.insert(tree.find(choice.first)).second;
  });
  gather_spared(tree.root(), spared, affected_tests.spared);
  return affected_tests;
}

}  // namespace assay
