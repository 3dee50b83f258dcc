#pragma once

#include "adapters/go/module_setup.hpp"
#include "adapters/go/profile.hpp"
#include "adapters/job.hpp"
#include "base/loop.hpp"

namespace assay::go {

/// Has a package's test processes say what they open and what they reach, and tells the job.
class Tracer {
 public:
  /// The files that one process writes.
  struct Outputs {
    std::string log;
    std::string profile;
  };

  Tracer(Host& host, Job& job, const ModuleSetup& setup);

  /// Whether each top-level test needs a process of its own.
  [[nodiscard]] bool records_coverage() const { return m_job.records_coverage(); }
  /// Adds the flags to a test binary's command.
  Outputs prepare(Command& command);
  /// After the process has ended in good order.
  Task<> take(Outputs outputs, const Batch& batch);
  /// After the last test. `command` starts the binary.
  Task<> finish(Command command);

 private:
  void read_log(std::string_view log, Trace& trace) const;
  Task<> read_profile(std::string path, Trace& trace);
  [[nodiscard]] bool any_test_file_has(std::string_view text) const;

  Host& m_host;
  Job& m_job;
  const ModuleSetup& m_setup;
  std::optional<ProfileReader> m_reader;
  /// Suites end side by side, and the reader serves one at a time.
  std::shared_ptr<Latch> m_reader_is_free;
  Nodes m_recorded;
};

/// Gives a job the statements of the module's packages that have no tests, as `go test` does.
Task<> measure_untested(Host& host, Job& job, const ModuleSetup& setup);

}  // namespace assay::go
