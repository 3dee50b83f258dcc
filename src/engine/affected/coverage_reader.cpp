#include "engine/affected/coverage_reader.hpp"

#include <algorithm>
#include <deque>

#include "base/fs/paths.hpp"
#include "engine/affected/change_detector.hpp"
#include "model/run/picking.hpp"

namespace assay {
namespace {

class CoverageReader {
 public:
  CoverageReader(Workspace& workspace, const CoverageQuery& query)
      : m_workspace(workspace), m_query(query), m_survey(workspace) {}

  CoverageReport read() {
    std::vector<MeasuredFile> files = m_workspace.store().measured_files();
    if (files.empty()) {
      return {};
    }
    const Strings recorded = m_workspace.store().recorded_projects();
    m_projects = m_workspace.detect({});
    std::erase_if(m_projects, [&](const LoadedProject& found) {
      return std::ranges::count(recorded, project_id(found.project.name)) == 0;
    });
    m_workspace.build_trees(m_projects);
    std::ranges::for_each(m_projects, [&](const LoadedProject& project) { add_project(project); });
    for (const MeasuredFile& file : files) {
      // A report does not say which tests it comes from.
      if ((!m_query.wants_file || m_query.wants_file(file.file)) &&
          (!file.is_imported || m_query.tests.is_whole())) {
        add_file(file);
      }
    }
    return std::move(m_report);
  }

 private:
  struct Use {
    ChangeDetector* changes_since = nullptr;
    const CoverageRecord* recording = nullptr;
    /// Those of its tests that it still holds for.
    Nodes tests;
  };

  void add_project(const LoadedProject& project) {
    ChangeDetector& changes_since =
        m_drifts.emplace_back(m_survey, *project.ecosystem, project.project, project.tree->root());
    const auto add_test = [&](const Node& test, bool is_top) {
      const auto& recordings = changes_since.recordings_of(test);
      if (recordings.empty() ||
          (!is_top && &recordings == &changes_since.recordings_of(*test.parent))) {
        return;
      }
      const bool holds = std::ranges::none_of(recordings, [&](const CoverageRecord* recording) {
        return !m_query.just_recorded.contains(recording->footprint) &&
               changes_since.outdates(*recording, test).has_value();
      });
      for (const CoverageRecord* recording : recordings) {
        if (recording->counts) {
          Use& use =
              m_uses.try_emplace(recording->key, Use{&changes_since, recording}).first->second;
          if (holds) {
            use.tests.push_back(&test);
          }
        }
      }
    };
    for (const Pick& pick :
         runnable(select(m_query.tests, *project.tree, project.project.name).nodes)) {
      for_each_node(*pick.node, [&](const Node& test) { add_test(test, &test == pick.node); });
    }
  }

  std::size_t number_of(const Node& test) {
    const auto [entry, is_new] = m_numbers.try_emplace(&test, m_report.tests.size());
    if (is_new) {
      m_report.tests.push_back({test.id, test.path(), test.location.file, test.location.line});
    }
    return entry->second;
  }

  static bool reaches(Regions deciding, const Regions& hits) {
    add_hits(deciding, hits);
    return std::ranges::any_of(deciding, [](const Region& region) { return region.count > 0; });
  }

  void add_file(const MeasuredFile& measured) {
    const Result<std::string> text = read_file(join_path(m_workspace.root(), measured.file));
    if (!text) {
      return;
    }
    if (SourceHashCache::content_of(measured.file, *text) != measured.content) {
      m_report.stale.push_back(measured.file);
      return;
    }
    CoveredFile file{.file = measured.file,
                     .regions = decode_regions(measured.regions),
                     .text = m_query.wants_text ? *text : ""};
    for (const Ecosystem& ecosystem : all_ecosystems()) {
      if (m_query.wants_text && file.profile_name.empty()) {
        file.profile_name =
            ecosystem.source_rules->profile_name(join_path(m_workspace.root(), file.file));
      }
    }
    const Regions deciding = regions_at(file.regions, m_query.line);
    std::set<std::size_t> tests;
    bool is_reached = false;
    for (const Hash key : measured.is_imported ? std::vector<Hash>()
                                               : m_workspace.store().recordings_in(file.file)) {
      const auto found = m_uses.find(key);
      if (found == m_uses.end()) {
        continue;
      }
      const Use& use = found->second;
      if (use.tests.empty()) {
        file.is_partial = true;
        continue;
      }
      is_reached = true;
      const Regions hits = use.changes_since->hits_now(*use.recording, file.file);
      add_hits(file.regions, hits);
      if (use.recording->is_per_test && (m_query.line == 0 || reaches(deciding, hits))) {
        std::ranges::transform(use.tests, std::inserter(tests, tests.end()),
                               [&](const Node* test) { return number_of(*test); });
      }
    }
    if (file.is_partial && !is_reached) {
      m_report.stale.push_back(file.file);
      return;
    }
    file.tests.assign(tests.begin(), tests.end());
    file.totals = CoverageTotals::of(file.regions);
    m_report.totals.add(file.totals);
    m_report.files.push_back(std::move(file));
  }

  Workspace& m_workspace;
  const CoverageQuery& m_query;
  FileSurvey m_survey;
  std::vector<LoadedProject> m_projects;
  std::deque<ChangeDetector> m_drifts;
  std::unordered_map<Hash, Use> m_uses;
  std::unordered_map<const Node*, std::size_t> m_numbers;
  CoverageReport m_report;
};

}  // namespace

CoverageReport read_coverage(Workspace& workspace, const CoverageQuery& query) {
  // Looking must not leave a store behind.
  return is_file(join_path(workspace.state_folder(), Store::k_file_name))
             ? CoverageReader(workspace, query).read()
             : CoverageReport();
}

}  // namespace assay
