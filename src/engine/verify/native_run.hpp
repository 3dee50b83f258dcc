#pragma once

#include "base/async/loop.hpp"
#include "importers/imported_run.hpp"
#include "interfaces/capabilities/native_tests.hpp"
#include "model/run/verification.hpp"

namespace assay {

struct NativeOutcome {
  /// It has no differences yet.
  CommandComparison account;
  std::vector<ImportedRun> reports;
};

/// It is an error if a program cannot be started.
Task<Result<NativeOutcome>> run_native_tests(const NativeTests& tests, const std::string& root,
                                             Cancellation& cancellation);

}  // namespace assay
