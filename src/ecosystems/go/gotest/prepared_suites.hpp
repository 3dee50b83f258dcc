// Lets a debugger into the suites that only gotest can run.
//
// `gotest prepare` writes its harness and starts the shared fixtures, which it keeps until it is
// interrupted. assay builds the test binary with that harness, and starts it like any other.
#pragma once

#include "base/async/loop.hpp"
#include "ecosystems/go/project/test_binary.hpp"

namespace assay::go {

class PreparedSuites {
 public:
  PreparedSuites(ProjectContext& context, const TestBinary& binary)
      : m_context(context), m_binary(binary) {}

  /// Gives the command of the test binary. `stop` must follow, even after an error.
  Task<Result<Command>> start(Strings gotest);
  Task<> stop();

 private:
  Task<> serve(Command command);

  ProjectContext& m_context;
  const TestBinary& m_binary;
  Cancellation m_end;
  TaskGroup m_serving;
  Latch m_answered;
  std::string m_answer;
  Excerpt m_errors{k_max_message};
};

}  // namespace assay::go
