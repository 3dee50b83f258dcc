#include "engine/ci/importing.hpp"

#include <algorithm>
#include <unordered_set>
#include "engine/workspace/failure_places.hpp"

#include "base/fs/paths.hpp"
#include "engine/affected/coverage_reader.hpp"
#include "engine/ci/result_matcher.hpp"
#include "importers/source_names.hpp"
#include "model/run/result_counts.hpp"

namespace assay {
namespace {

/// The first line of a test's own file that a failure names, as `a.go:3` or `A.cs:line 3`.
Location place_of_failure(const TestResult& result, const Node& test) {
  const Node* located = &test;
  while (located->location.file.empty() && located->parent != nullptr) {
    located = located->parent;
  }
  const std::string& file = located->location.file;
  const auto mention = Regex::compile(
      fmt::format(R"((?:^|[^\w.-]){}:(?:line )?(\d{{1,9}}))", regex_literal(name_of(file))),
      Regex::Subject::bytes);
  for (const std::string* text : {&result.message, &result.output}) {
    if (const auto groups = mention && !file.empty() ? mention->find(*text) : std::nullopt) {
      return {file, parse_int(groups->at(1)).value_or(0)};
    }
  }
  return test.location;
}

/// One result for each node, in the order in which they first came. The worst wins.
class Results {
 public:
  struct Entry {
    const Node* node;
    Tree* tree;
    TestResult result;
    /// It has both passed and failed on the same inputs.
    bool has_flipped = false;
  };

  void add(const Node& node, Tree* tree, const TestResult& result) {
    const auto [known, is_new] = m_indexes.try_emplace(&node, m_entries.size());
    if (is_new) {
      m_entries.push_back({&node, tree, result});
      return;
    }
    Entry& entry = m_entries[known->second];
    entry.has_flipped =
        entry.has_flipped || (result.inputs != k_no_hash && result.inputs == entry.result.inputs &&
                              std::min(result.verdict, entry.result.verdict) == Verdict::passed &&
                              std::max(result.verdict, entry.result.verdict) == Verdict::failed);
    if (rank(result) > rank(entry.result)) {
      entry.result = result;
    }
  }

  [[nodiscard]] bool has(const Node& node) const { return m_indexes.contains(&node); }

  /// Children before their parents.
  std::vector<Entry>& in_order() {
    std::unordered_set<const Node*> parents;
    for (const Entry& entry : m_entries) {
      for (const Node* above = entry.node->parent; above != nullptr; above = above->parent) {
        parents.insert(above);
      }
    }
    std::ranges::stable_sort(m_entries, std::greater(), [&](const Entry& entry) {
      return parents.contains(entry.node) ? entry.node->id.size() : std::string::npos;
    });
    return m_entries;
  }

 private:
  static std::tuple<bool, Verdict, bool> rank(const TestResult& result) {
    return {!result.cancelled, result.verdict, result.flaky};
  }

  std::vector<Entry> m_entries;
  std::unordered_map<const Node*, std::size_t> m_indexes;
};

class ResultImport {
 public:
  ResultImport(Workspace& workspace, RunObserver& observer)
      : m_workspace(workspace),
        m_observer(observer),
        m_projects(workspace.load({})),
        m_matcher(m_projects, workspace.root()) {}

  void take(const ImportedRun& report) {
    for (const auto& [test, shown, home, tree] : m_matcher.place(report)) {
      TestResult result = test->result;
      if (result.location.file.empty()) {
        result.location =
            is_bad(result.verdict) ? place_of_failure(result, *shown) : shown->location;
      }
      // Go reports a suite as a test, and a group has no pass of its own.
      if (shown != home || home->kind != Kind::group || is_bad(result.verdict)) {
        m_shown.add(*shown, tree, result);
      }
      if (home == nullptr) {
        m_homeless.insert(shown);
      } else if (!result.cancelled) {
        result.message.insert(
            0, shown->parent == home && is_bad(result.verdict) ? shown->label + ": " : "");
        m_kept.add(*home, tree, result);
      }
    }
  }

  Summary tell() {
    Summary summary;
    ResultCounts counts;
    Nodes homeless;
    for (auto& [node, tree, result, has_flipped] : m_shown.in_order()) {
      m_workspace.config().quarantine.apply(*node, result);
      const bool counted = counts.add(*node, result);
      if (counted) {
        summary.add(result);
        summary.duration += result.duration;
        homeless.insert(homeless.end(), m_homeless.count(node), node);
      }
      if (counted || node->kind != Kind::group || result.verdict == Verdict::errored) {
        m_observer.on_result(*node, result, counted);
      }
    }
    if (!homeless.empty() && !m_projects.empty()) {
      m_observer.on_warning(
          fmt::format("{} counted but not stored, as no test here is clearly the one meant, such "
                      "as {}. If only "
                      "a runner knows these tests, run `assay list --refresh` and import again",
                      count_of(homeless.size(), "result") + (homeless.size() == 1 ? " is" : " are"),
                      join(homeless.front()->path(), " > ")));
    } else if (!homeless.empty()) {
      m_observer.on_warning(fmt::format(
          "the results are counted but not stored, as {} has no tests", m_workspace.root()));
    }
    return summary;
  }

  /// Nothing says which code they were reached with, so they have no inputs, and are stale.
  void store() {
    FailurePlaces places(m_workspace.root());
    ResultCounts counts;
    for (auto& [node, tree, result, has_flipped] : m_kept.in_order()) {
      const bool is_own = counts.add(*node, result);
      for (const Node* above = node->parent; above != nullptr; above = above->parent) {
        if (!m_kept.has(*above)) {
          forget(*above);
        }
      }
      if (node->kind == Kind::group && result.verdict != Verdict::errored &&
          (!is_bad(result.verdict) || !is_own)) {
        forget(*node);
        continue;
      }
      result.partial = result.partial || (!is_bad(result.verdict) && leaves_out_failure(*node));
      tree->set_result(*node, {.verdict = result.verdict});
      m_workspace.store().put_changes(tree->root().id, tree->take_changes());
      m_workspace.store().put_result(node->id, result, k_no_hash, k_no_hash,
                                     places.origin_of(*node, result));
      if (has_flipped) {
        m_workspace.store().note_flip(node->id);
      }
    }
  }

 private:
  /// Other tools do not say that they ran only some of a test's subtests.
  [[nodiscard]] bool leaves_out_failure(const Node& node) const {
    return std::ranges::any_of(node.children, [&](const Node* child) {
      return (!m_kept.has(*child) && has_failed(*child)) || leaves_out_failure(*child);
    });
  }

  /// An earlier result would speak for what is now below it.
  void forget(const Node& node) {
    if (node.last) {
      Tree::clear_result(node);
      m_workspace.store().remove_result(node.id);
    }
  }

  Workspace& m_workspace;
  RunObserver& m_observer;
  std::vector<LoadedProject> m_projects;
  ResultMatcher m_matcher;
  Results m_shown;
  Results m_kept;
  std::unordered_set<const Node*> m_homeless;
};

/// Reports of one import add up. Returns the files that it has stored.
std::set<std::string> import_coverage(Workspace& workspace, std::vector<ReportFile>& files,
                                      RunObserver& observer) {
  std::map<std::string, Regions> merged;
  for (auto& [name, path, content] : files) {
    if (!content.is_coverage) {
      continue;
    }
    LocalCoverage local =
        localise(std::move(content), std::string(parent_of(path)), workspace.root());
    for (auto& [file, regions] : local.files) {
      std::ranges::move(regions, std::back_inserter(merged[file]));
    }
    if (!local.absent.empty()) {
      observer.on_warning(fmt::format("{} has {} that the workspace lacks, such as {}", name,
                                      count_of(local.absent.size(), "file"), local.absent.front()));
    }
  }
  std::set<std::string> stored;
  for (auto& [file, regions] : merged) {
    const Result<std::string> text = read_file(join_path(workspace.root(), file));
    const std::ptrdiff_t lines = text ? std::ranges::count(*text, '\n') + 1 : 0;
    if (std::ranges::any_of(regions, [&](const Region& each) { return each.end.line > lines; })) {
      observer.on_warning(fmt::format(
          "the coverage of {} is left out: it has lines that the file lacks, so it is of another "
          "revision",
          file));
    } else if (text && !regions.empty()) {
      normalise(regions);
      workspace.store().put_imported(
          {file, SourceHashCache::content_of(file, *text), encode(regions)});
      stored.insert(file);
    }
  }
  return stored;
}

}  // namespace

Result<ReportFile> read_report_file(const Workspace& workspace, const std::string& name) {
  const std::string path =
      name == "-" ? "/dev/stdin" : normal_path(join_path(workspace.root(), name));
  return read_file(path).and_then([&](const std::string& bytes) {
    return read_report(bytes)
        .map([&](ImportedRun content) { return ReportFile{name, path, std::move(content)}; })
        .map_error([&](const Error& why) { return Error{name + ", " + why.message}; });
  });
}

Result<ImportOutcome> import_reports(Workspace& workspace, std::vector<ReportFile> files,
                                     bool is_partial, RunObserver& observer) {
  ImportOutcome outcome;
  std::vector<ShardManifest> marks;
  for (const auto& [name, path, content] : files) {
    if (content.is_listing) {
      return fail("{} is a listing, not the report of a run: use `assay run --json`", name);
    }
    for (const ShardManifest& mark : content.shards) {
      marks.push_back(mark);
      append(outcome.unfinished, mark.is_complete ? Strings() : Strings{mark.shard.name()});
    }
  }
  if (const Result<> whole = check_shards(marks, !is_partial); !whole) {
    return fail(whole.error());
  }
  observer.on_begin();
  ResultImport results(workspace, observer);
  for (const ReportFile& file : files) {
    results.take(file.content);
  }
  results.store();
  outcome.summary = results.tell();
  const std::set<std::string> covered = import_coverage(workspace, files, observer);
  std::ranges::for_each(workspace.flush(), std::bind_front(&RunObserver::on_warning, &observer));
  if (!covered.empty()) {
    observer.on_coverage(read_coverage(workspace, {.wants_file = [&](const std::string& file) {
                                         return covered.contains(file);
                                       }}));
  }
  observer.on_summary(outcome.summary);
  outcome.has_found_any = outcome.summary.total() > 0 || !marks.empty() || !covered.empty();
  outcome.has_mismatch = !std::ranges::all_of(marks, &ShardManifest::is_matched);
  return outcome;
}

}  // namespace assay
