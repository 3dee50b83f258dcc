#pragma once

#include <cstdint>
#include <memory>
#include <unordered_map>

#include "base/process/process.hpp"

namespace assay {

/// Starts every child of a run, so that ending the run early reaches them all.
class Supervisor {
 public:
  /// How far an early end goes, and so which children outlast it.
  enum class Stop : std::uint8_t { none, all_but_clean_up, all };

  Result<std::shared_ptr<Process>> start(const Command& command, OutputSinks sinks,
                                         bool cleans_up = false);
  void stop(Stop how);
  [[nodiscard]] bool is_stopping(bool cleans_up = false) const {
    return m_stop >= (cleans_up ? Stop::all : Stop::all_but_clean_up);
  }
  /// Spares a child that has exited from all but a full stop, for the services that it started.
  void spare(Process& process) { m_children[&process] = true; }

 private:
  Stop m_stop = Stop::none;
  /// Whether each child is part of cleaning up.
  std::unordered_map<Process*, bool> m_children;
};

}  // namespace assay
