#include "engine/affected/assessment.hpp"

#include <algorithm>
#include <tuple>
#include <unordered_set>

#include "base/fs/paths.hpp"
#include "engine/affected/change_detector.hpp"
#include "model/run/picking.hpp"

namespace assay {
namespace {

using Link = ChangeDetector::Link;
using NodeSet = std::unordered_set<const Node*>;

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

bool holds_failed_test(const Node* node) {
  return node->kind != Kind::bench &&
         (has_failed(*node) || std::ranges::any_of(node->children, holds_failed_test));
}

bool holds_unlisted_file(const Node* node) {
  return node->kind == Kind::group &&
         (node->children.empty() ? node->parent != nullptr && !node->confirmed
                                 : std::ranges::any_of(node->children, holds_unlisted_file));
}

class Assessor {
 public:
  Assessor(FileSurvey& survey, const LoadedProject& project, const RunOptions& options)
      : m_survey(survey),
        m_workspace(survey.workspace()),
        m_project(project),
        m_options(options),
        m_settings(settings_digest(m_workspace, *project.ecosystem, options)),
        m_change_detector(survey, *project.ecosystem, project.project, project.tree->root()) {}

  AffectedTests by_last_runs(const Selection& selection) {
    m_affected_tests.has_change = m_change_detector.needs_build();
    return judge(selection, m_affected_tests.has_change, [&](const Node& test) {
      auto cause = cause_since(test, test.last);
      if (!cause) {
        note_pending(test);
      } else if (test.last && !test.last->partial) {
        m_affected_tests.has_change = true;
        note_product(test, *test.last, *cause);
      }
      return cause;
    });
  }

  AffectedTests by_git(const Selection& selection, const GitChanges& git,
                       const InputRecord& inputs) {
    Changes changes;
    std::vector<OtherEdit> others;
    std::tie(changes, others) = sort_changes(git, inputs);
    for (const auto& [file, text] : git.earlier_texts) {
      if (auto outline = std::ranges::count(changes, file, &Change::path) > 0
                             ? source_rules().outline(file, text)
                             : std::nullopt) {
        m_earlier.emplace(file, std::move(*outline));
      }
    }
    return judge(selection, !changes.empty(), [&](const Node& test) {
      auto cause = m_change_detector.cause_among(changes, test, k_no_hash);
      if (!cause && has_link(changes, test)) {
        cause = cause_since_revision(changes, test);
      }
      return cause ? cause : cause_by_record(others, test);
    });
  }

  std::optional<AffectedReason> cause_since(const Node& test,
                                            const std::optional<LastResult>& earlier) {
    if (!earlier || earlier->partial) {
      return AffectedReason();
    }
    const LastResult& last = *earlier;
    const Footprint* left = m_change_detector.footprint(last.footprint);
    if (left == nullptr || !left->surroundings) {
      return AffectedReason{.type = AffectedReason::Type::unrecorded};
    }
    const Duration limit = m_options.timeout.value_or(Duration::zero());
    if (left->surroundings->settings != m_settings ||
        (limit != Duration::zero() && last.duration > limit)) {
      return AffectedReason{.type = AffectedReason::Type::settings};
    }
    if (auto variable = m_change_detector.changed_variable(last)) {
      return AffectedReason{.type = AffectedReason::Type::settings,
                            .variable = std::move(*variable)};
    }
    const Changes& changes = m_change_detector.since(last.inputs, last.footprint);
    auto cause = m_change_detector.cause_among(changes, test, last.footprint);
    const bool measures_edits = m_options.records_coverage && source_rules().loads_sources_late();
    return cause || !measures_edits ? cause : cause_to_measure(changes, test);
  }

 private:
  /// A file that was edited since the revision, and is no input of the build.
  struct OtherEdit {
    std::string file;
    /// What it means to a test that has no record.
    std::optional<Change> otherwise;
  };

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
      if (source_rules().is_check(test)) {
        spared.insert(&test);
        continue;
      }
      std::optional<AffectedReason> cause = cause_of(test);
      if (holds_failed_test(&test) || has_broken_group(test)) {
        cause = {.type = AffectedReason::Type::failed};
        m_affected_tests.pending.erase(test.id);
      }
      if (cause) {
        m_affected_tests.chosen.emplace(test.id, std::move(*cause));
      } else {
        spared.insert(&test);
      }
    }
    m_affected_tests.spared = topmost_ids(root, spared);
    m_affected_tests.needs_build =
        has_changed || !m_affected_tests.pending.empty() ||
        std::ranges::any_of(picks.nodes,
                            [](const Pick& pick) {
                              return holds_failed_test(pick.node) || holds_unlisted_file(pick.node);
                            }) ||
        has_failed(root);
    return std::move(m_affected_tests);
  }

  bool has_link(const Changes& changes, const Node& test) {
    return std::ranges::any_of(changes, [&](const Change& change) {
      return m_change_detector.link(test, change) != Link::none;
    });
  }

  /// For a test that only changes to sources reach.
  void note_product(const Node& test, const LastResult& last, const AffectedReason& cause) {
    const Footprint* left = m_change_detector.footprint(last.footprint);
    if (cause.type == AffectedReason::Type::dependency && left != nullptr &&
        left->products.contains(test.id) && !holds_failed_test(&test) && !has_broken_group(test) &&
        std::ranges::all_of(m_change_detector.since(last.inputs, last.footprint),
                            &Change::is_code)) {
      m_affected_tests.products[test.id] = left->products.at(test.id);
    }
  }

  /// For a test that its record spares.
  void note_pending(const Node& test) {
    const Footprint* left = m_change_detector.footprint(test.last.value_or(LastResult()).footprint);
    if (!m_is_build_in_doubt) {
      m_is_build_in_doubt = m_change_detector.is_build_in_doubt();
    }
    if (left != nullptr && !left->products.empty() &&
        m_change_detector.have_other_files_changed(*left)) {
      const auto own = left->products.find(test.id);
      const auto whole = left->products.find(m_project.id());
      const auto product = own == left->products.end() ? whole : own;
      m_affected_tests.pending[test.id] =
          product == left->products.end() ? k_no_hash : product->second;
    } else if (m_is_build_in_doubt == true) {
      m_affected_tests.pending[test.id] = k_no_hash;
    }
  }

  /// A record shows what a test opens only while nothing else has changed for that test.
  std::optional<AffectedReason> cause_by_record(const std::vector<OtherEdit>& edits,
                                                const Node& test) {
    if (edits.empty()) {
      return std::nullopt;
    }
    const Hash key = test.last.value_or(LastResult()).footprint;
    const Footprint* left = m_change_detector.footprint(key);
    const bool holds = left != nullptr && left->surroundings && !left->surroundings->unseen_since &&
                       !cause_since(test, test.last);
    for (const auto& [file, otherwise] : edits) {
      const bool is_opened = left != nullptr && left->data.find(file) != nullptr;
      const bool is_certain =
          is_opened && left->surroundings && !left->surroundings->uncertain_code.contains(file);
      if (is_certain || (otherwise && (is_opened || !holds) &&
                         m_change_detector.link(test, *otherwise) != Link::none)) {
        return AffectedReason{
            .type = AffectedReason::Type::dependency,
            .file = file,
            .doubt = is_opened ? "" : "no record shows that it does not open that"};
      }
    }
    if (holds) {
      note_pending(test);
    }
    return std::nullopt;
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
        undoing.emplace(*now, earlier->second,
                        [this] { return m_change_detector.can_see_positions(); });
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

  std::optional<Change> change_without_record(const std::string& file, const InputRecord& inputs) {
    auto change = m_change_detector.change_by(file, inputs);
    if (!change && m_change_detector.shows(&SourceHints::builds_other_code, inputs)) {
      change = {file, Change::Reach::everything};
    }
    return change;
  }

  /// Into the changes that no record can rule out, and the rest.
  std::pair<Changes, std::vector<OtherEdit>> sort_changes(const GitChanges& git,
                                                          const InputRecord& inputs) {
    const InputCover cover(inputs);
    Changes changes;
    std::vector<OtherEdit> others;
    for (const std::string& file : git.files) {
      if (git.untracked.contains(file) &&
          (m_survey.is_output(file) || is_editors_own(name_of(file)))) {
        if (m_survey.author_of(file) == WrittenFile::Author::assay) {
          others.push_back({file});
        }
      } else if (file == k_config_file) {
        changes.push_back({file, Change::Reach::everything});
      } else if (cover.has(file)) {
        const bool is_code = source_rules().is_source(file);
        changes.push_back({file, is_code ? Change::Reach::code : Change::Reach::data});
        // A test can read a source as well as run it.
        others.push_back({file});
      } else if (m_survey.repository().is_irrelevant(file)) {
        continue;
      } else if (git.edited.contains(file) && m_survey.is_listed(file) &&
                 !m_survey.listing().links.contains(file)) {
        others.push_back({file, change_without_record(file, inputs)});
      } else if (auto change = change_without_record(file, inputs)) {
        changes.push_back(std::move(*change));
      }
    }
    return {std::move(changes), std::move(others)};
  }

  FileSurvey& m_survey;
  Workspace& m_workspace;
  const LoadedProject& m_project;
  const RunOptions& m_options;
  Hash m_settings;
  ChangeDetector m_change_detector;
  std::optional<bool> m_is_build_in_doubt;
  AffectedTests m_affected_tests;
  std::map<std::string, CodeOutline> m_earlier;
  std::set<std::string> m_considered;
};

}  // namespace

Hash settings_digest(const Workspace& workspace, const Ecosystem& ecosystem,
                     const RunOptions& options) {
  Hasher digest;
  digest.add(options.forbid_focus ? 1 : 0).add(options.is_ci == true ? 1 : 0);
  if (options.shuffle) {
    digest.add(options.shuffle->seed);
  }
  for (const std::string& argument : options.arguments) {
    digest.add(argument);
  }
  for (const auto& [name, value] : workspace.settings(ecosystem, options).values) {
    digest.add(name);
    if (const auto* items = std::get_if<Strings>(&value)) {
      digest.add(join(*items, "\n"));
    } else if (const auto* text = std::get_if<std::string>(&value)) {
      digest.add(*text);
    } else {
      digest.add(std::get<bool>(value) ? 1 : 0);
    }
  }
  return digest.value();
}

AffectedTests assess(FileSurvey& survey, const LoadedProject& project, const Selection& selection,
                     const RunOptions& options) {
  return Assessor(survey, project, options).by_last_runs(selection);
}

AffectedTests assess(FileSurvey& survey, const LoadedProject& project, const Selection& selection,
                     const RunOptions& options, const GitChanges& changes,
                     const InputRecord& inputs) {
  return Assessor(survey, project, options).by_git(selection, changes, inputs);
}

Nodes unaffected_among(FileSurvey& survey, const LoadedProject& project, const RunOptions& options,
                       const std::vector<std::pair<const Node*, LastResult>>& results) {
  Assessor assessor(survey, project, options);
  Nodes tests;
  for (const auto& [test, result] : results) {
    if (!assessor.cause_since(*test, result)) {
      tests.push_back(test);
    }
  }
  return tests;
}

Choices affected_by_build(FileSurvey& survey, const LoadedProject& project,
                          const AffectedTests& affected_tests, const BuildRecord& build) {
  InputHasher hasher(survey.workspace().root(), survey.workspace().state_folder());
  ChangeDetector detector(survey, *project.ecosystem, project.project, project.tree->root());
  detector.take_build(build, hasher);
  Choices choices;
  for (const auto& [id, product] : affected_tests.pending) {
    const Node* test = project.tree->find(id);
    if (test == nullptr || !test->last) {
      continue;
    }
    const Changes& changes = detector.since(test->last->inputs, test->last->footprint);
    if (auto cause = detector.cause_among(changes, *test, test->last->footprint)) {
      choices.emplace(id, std::move(*cause));
    }
  }
  return choices;
}

}  // namespace assay
