#pragma once

#include "base/async/loop.hpp"
#include "ecosystems/go/coverage/cover_profile.hpp"
#include "ecosystems/go/project/module_setup.hpp"
#include "interfaces/launch.hpp"

namespace assay::go {

/// Has a package's test processes say what they open and what they reach, and tells the job.
class Tracer {
 public:
  /// The files that one process writes.
  struct Outputs {
    std::string log;
    std::string profile;
  };

  Tracer(RunServices& services, ProjectContext& context, const ModuleSetup& setup);

  /// Whether each top-level test needs a process of its own.
  [[nodiscard]] bool records_coverage() const { return m_context.records_coverage(); }
  /// Adds the flags to a test binary's command.
  Outputs prepare(Command& command);
  /// After the process has ended in good order.
  Task<> take(Outputs outputs, const Batch& batch);
  /// After the last test. `command` starts the binary.
  Task<> finish(Command command);

 private:
  void read_log(std::string_view log, ProcessTrace& trace) const;
  Task<> read_profile(std::string path, ProcessTrace& trace);
  [[nodiscard]] bool any_test_file_has(std::string_view text) const;

  RunServices& m_services;
  ProjectContext& m_context;
  const ModuleSetup& m_setup;
  std::optional<ProfileReader> m_reader;
  /// Suites end side by side, and the reader serves one at a time.
  std::shared_ptr<Latch> m_reader_is_free;
  Nodes m_recorded;
};

/// Gives a job the statements of the module's packages that have no tests, as `go test` does.
Task<> measure_untested(RunServices& services, ProjectContext& context, const ModuleSetup& setup);

}  // namespace assay::go
