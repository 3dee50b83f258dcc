#pragma once

#include "base/async/loop.hpp"
#include "ecosystems/go/coverage/block_table.hpp"
#include "ecosystems/go/coverage/cover_profile.hpp"
#include "ecosystems/go/project/test_binary.hpp"
#include "interfaces/launch.hpp"

namespace assay::go {

/// Has a package's test processes say what they open and what they reach, and tells the job.
class Tracer {
 public:
  /// The files that one process writes.
  struct Outputs {
    std::string log;
    /// The folder of its counters, and of its children's.
    std::string counters;
    std::string profile;
  };

  Tracer(ProjectContext& context, const TestBinary& binary);

  /// Adds the flags to a test binary's command.
  Outputs prepare(Command& command);
  /// Makes another command write to the same files.
  static void direct(Command& command, const Outputs& outputs);
  /// As `prepare`, for gotest's command.
  Outputs prepare_gotest(Command& command);
  /// After the process has ended in good order.
  Task<> take(Outputs outputs, const Batch& batch);
  Task<> take_from_gotest(Outputs outputs, const Batch& batch);
  /// After the verdicts: runs each function of `tests` alone, unless it has run so already.
  Task<> record_each(Nodes tests, std::function<Command(const Nodes&)> command_for, Duration limit);
  /// After the last test.
  Task<> finish();

 private:
  Task<ProcessTrace> trace_of(Outputs outputs, Nodes tests);
  void record(ProcessTrace trace);
  void read_log(std::string_view log, ProcessTrace& trace) const;
  Task<> take_profile(std::string path, ProcessTrace& trace);
  Task<> read_profile(std::string profile, ProcessTrace& trace);

  ProjectContext& m_context;
  RunServices& m_services;
  const TestBinary& m_binary;
  std::optional<ProfileReader> m_reader;
  /// Suites end side by side, and the reader serves one at a time.
  std::shared_ptr<Latch> m_reader_is_free;
  /// Once it is known, processes need not write a profile. It never changes after that.
  std::optional<BlockTable> m_blocks;
  Nodes m_recorded;
  /// Of the processes that several functions shared, in a run that records each test.
  std::vector<ProcessTrace> m_shared;
  bool m_has_declined = false;
};

/// Whether any of a package's test files holds a text. It blocks.
bool any_test_file_has(const ProjectContext& context, std::string_view text);

}  // namespace assay::go
