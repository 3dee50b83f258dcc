// What assay remembers between runs, in one SQLite file that several processes may share.
//
// Writes go to a queue, and a thread commits them in batches. A store that cannot be opened, read
// or written is never deleted and never fails a run: it reads as empty, and `problem` says why.
#pragma once

#include <condition_variable>
#include <functional>
#include <memory>
#include <mutex>
#include <optional>
#include <set>
#include <string>
#include <thread>
#include <unordered_map>
#include <vector>

#include "model/bench/measurement.hpp"
#include "model/changes/code_outline.hpp"
#include "model/changes/dependencies.hpp"
#include "model/changes/inputs.hpp"
#include "model/flaky/diagnosis.hpp"
#include "model/tree/tree.hpp"

namespace assay {

class Database;

struct CachedScan {
  Hash stamp = k_no_hash;
  /// An encoded FileScan.
  std::string scan;
};

/// The hash of each file's content.
using Versions = std::map<std::string, Hash>;

/// Encoded regions of one version of a file.
struct MeasuredFile {
  std::string file;
  Hash content = k_no_hash;
  std::string regions;
  /// They come from a report, with their counts, and no recording adds to them.
  bool is_imported = false;
};

struct StoredHits {
  Hash recording = k_no_hash;
  Hash content = k_no_hash;
  std::string regions;
};

class Store {
 public:
  static constexpr std::string_view k_file_name = "store.db";
  /// Stands for the project of imported coverage. No project has such an id.
  static constexpr std::string_view k_imported = "import";
  static constexpr int k_history_length = 20;
  static constexpr int k_trend_length = 50;
  /// Of files. A result whose list has been dropped counts as out of date.
  static constexpr int k_lists_kept = 64;
  static constexpr std::size_t k_output_limit = std::size_t{32} << 10;

  /// Whether a file is one that some version of assay has made.
  static bool is_store(const std::string& path);

  explicit Store(std::string path);
  /// One that has no file, for this reason.
  explicit Store(Error problem);
  Store(const Store&) = delete;
  Store& operator=(const Store&) = delete;
  ~Store();

  /// An empty file that is written after each new revision, for other processes to watch.
  [[nodiscard]] std::string signal_path() const {
    return m_path.empty() ? "" : m_path + "-changed";
  }
  /// Waits for all queued writes.
  void flush();
  std::optional<std::string> problem();
  /// Reads the whole file, so that `problem` also knows of damage that no query has met.
  void check();

  /// A number for each project, which changes whenever its nodes or their results do.
  std::unordered_map<std::string, std::int64_t> revisions();
  Strings projects();
  std::unordered_map<std::string, CachedScan> scans(const std::string& project);
  std::vector<NodeRecord> nodes(const std::string& project);
  Failures failures(const std::string& project);
  std::optional<InputRecord> inputs(const std::string& project, Hash digest);
  std::optional<BuildRecord> build(const std::string& project);
  /// Oldest first.
  std::vector<HistoryEntry> history(const std::string& id);
  std::vector<FlakyRecord> flaky_tests();
  Trends trends(const std::string& project, const Platform& platform);
  std::optional<Footprint> footprint(Hash key);
  /// The key of that of the project's last run.
  Hash latest_footprint(const std::string& project);
  std::vector<Hash> footprint_keys(const std::string& project);
  std::optional<Strings> list(Hash digest);
  WrittenFiles written_files();
  Versions sources(Hash footprint);
  std::optional<CodeOutline> outline(Hash content);
  std::vector<CoverageRecord> recordings(const std::string& project);
  bool has_per_test_recordings(const std::string& project);
  Strings recorded_projects();
  std::vector<StoredHits> hits(const std::string& project, const std::string& file);
  /// The keys of those that reached a file.
  std::vector<Hash> recordings_in(const std::string& file);
  /// By name.
  std::vector<MeasuredFile> measured_files();
  /// `k_no_hash` for a file that was never measured.
  Hash measured_content(const std::string& file);

  void put_scan(std::string project, std::string file, CachedScan scan);
  void remove_scan(std::string project, std::string file);
  void put_changes(const std::string& project, TreeChanges changes);
  /// For a node that `put_changes` has written. An imported result has no `inputs`.
  void put_result(const std::string& id, const TestResult& result, Hash inputs,
                  Hash footprint = k_no_hash, Origin origin = {});
  /// A node's last result contradicts the one before it, though nothing has changed.
  void note_flip(std::string id);
  void put_measurement(const std::string& project, const std::string& id,
                       const Measurement& measurement, Hash inputs);
  void remove_result(const std::string& id);
  /// Their history stays.
  void remove_results(const std::string& project);
  void put_build(std::string project, const BuildRecord& build);
  void put_footprint(const std::string& project, Hash key, const Footprint& footprint);

  /// After the footprints that name it. Lists that none names are dropped.
  void put_list(Hash digest, const Strings& items);
  void put_written_files(WrittenFiles changed, Strings removed);
  void put_sources(std::string project, Hash footprint, Versions sources);
  void put_outline(Hash content, const CodeOutline& outline);
  void put_recording(const std::string& project, CoverageRecord recording,
                     std::vector<MeasuredFile> hits);
  /// Takes a test out of the recordings of other runs than that of `footprint`.
  void retire_recordings(std::string id, Hash footprint);
  /// Adds to what is known of these versions. With `are_all`, the project has no other files.
  void put_measured(const std::string& project, std::vector<MeasuredFile> files, bool are_all);
  /// Stands in for all else that is known of the file, until a run measures it.
  void put_imported(MeasuredFile file);
  void remove_coverage(const std::string& project);
  /// Drops what no result, build or test refers to any more.
  void drop_unused_records(std::string project);
  void remove_project(std::string project);

 private:
  using Work = std::function<void(Database&)>;

  void put_inputs(std::string project, const InputRecord& record);
  void read(const Work& work);
  void write(Work work);
  /// As `write`, for work that makes a new revision of a project.
  void revise(std::string_view project, Work work);
  void commit_queued();
  void note(const Result<>& outcome, std::string_view action);

  std::string m_path;

  std::mutex m_database_mutex;
  std::unique_ptr<Database> m_database;
  std::optional<std::string> m_problem;

  std::mutex m_queue_mutex;
  std::condition_variable m_wake;
  std::vector<Work> m_queue;
  std::set<std::string, std::less<>> m_revised;
  bool m_flushing = false;
  std::thread m_writer;
};

}  // namespace assay
