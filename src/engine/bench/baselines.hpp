#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "base/fs/output_file.hpp"
#include "engine/workspace/workspace.hpp"
#include "model/bench/baseline.hpp"
#include "model/run/run_observer.hpp"
#include "model/run/run_options.hpp"

namespace assay {

/// The files that a run of benchmarks is compared with and saved to. A project's own settings
/// fill in what the options leave out.
class Baselines {
 public:
  struct Terms {
    Platform platform;
    /// Only if the run is to be judged by it.
    std::optional<double> gate;
    const Baseline* against = nullptr;
    std::string save_to;
  };

  Baselines(Workspace& workspace, const Benchmarking& options, RunObserver& observer)
      : m_workspace(workspace), m_options(options), m_observer(observer) {}

  /// Before anything is built, so that bad input costs no time.
  Result<> prepare(const LoadedProject& project);
  [[nodiscard]] const Terms& terms_of(const Node& node) const { return m_terms.at(&node.root()); }

  void keep(const Node& benchmark, const Measurement& measurement);
  /// Unless `are_all`, each file keeps what it has of other benchmarks. After a breach, a project's
  /// own baseline stays as it is.
  [[nodiscard]] Result<> save(bool are_all, bool is_breached) const;

 private:
  [[nodiscard]] Result<std::string> path_for(const std::string& given, const std::string& usual,
                                             std::string_view flag) const;
  Result<const Baseline*> read(const std::string& path, const Platform& platform, bool is_needed);
  Result<> prepare_comparison(const BenchDefaults& usual, Terms& terms);
  Result<> prepare_saving(const std::string& given, const BenchDefaults& usual, Terms& terms);
  [[nodiscard]] Result<> check_samples(const Terms& terms) const;
  [[nodiscard]] std::string shown(const std::string& path) const;

  Workspace& m_workspace;
  const Benchmarking& m_options;
  RunObserver& m_observer;
  std::map<const Node*, Terms> m_terms;
  /// These go by path.
  std::map<std::string, OutputFile> m_outputs;
  std::map<std::string, std::optional<Baseline>> m_read;
  std::map<std::string, std::vector<Measurement>> m_kept;
  /// Those that the projects' settings name.
  std::set<std::string> m_usual;
};

}  // namespace assay
