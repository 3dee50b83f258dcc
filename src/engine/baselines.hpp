#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>
#include <vector>

#include "engine/workspace.hpp"
#include "model/baseline.hpp"
#include "model/events.hpp"
#include "model/run_options.hpp"

namespace assay {

/// The files that a run of benchmarks is compared with and saved to. A project's own settings
/// fill in what the options leave out.
class Baselines {
 public:
  struct Terms {
    Platform platform;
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
  /// Unless `are_all`, each file keeps what it has of other benchmarks.
  [[nodiscard]] Result<> save(bool are_all) const;

 private:
  [[nodiscard]] Result<std::string> path_for(const std::string& given, const std::string& usual,
                                             std::string_view flag) const;
  Result<const Baseline*> read(const std::string& path, const Platform& platform, bool is_needed);
  [[nodiscard]] Result<> check_replaceable(const std::string& path, const Platform& platform) const;
  [[nodiscard]] std::string shown(const std::string& path) const;

  Workspace& m_workspace;
  const Benchmarking& m_options;
  RunObserver& m_observer;
  std::map<const Node*, Terms> m_terms;
  /// Both by path.
  std::map<std::string, std::optional<Baseline>> m_read;
  std::map<std::string, std::vector<Measurement>> m_kept;
  /// The paths that have been checked, with the names of their platforms.
  std::set<std::pair<std::string, std::string>> m_replaceable;
};

}  // namespace assay
