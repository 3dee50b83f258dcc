#pragma once

#include <map>
#include <vector>

#include "base/hash.hpp"
#include "engine/run/supervisor.hpp"

namespace assay {

/// Starts a project's test processes. A program that is started again and again is stopped before
/// `main` and forked instead, where that makes no difference.
class ForkPool {
 public:
  /// It keeps at most `size` stopped programs.
  ForkPool(Supervisor& supervisor, int size) : m_supervisor(supervisor), m_size(size) {}

  Task<Result<std::shared_ptr<Process>>> start(const Command& command, ByteSink output,
                                               bool may_fork, bool cleans_up);
  /// For a process of `start` that has exited. Gives what it left running, which is then ended.
  Task<Strings> finish(const Command& command, std::shared_ptr<Process> process);
  Task<> close() { return keep_at_most(0); }

 private:
  struct Stopped {
    Hash key;
    std::shared_ptr<Process> process;
  };

  Task<> keep_at_most(int count);

  Supervisor& m_supervisor;
  int m_size;
  std::vector<Stopped> m_stopped;
  /// Whether forks are still worth a try, for each command that has been started.
  std::map<Hash, bool> m_may_fork;
};

}  // namespace assay
