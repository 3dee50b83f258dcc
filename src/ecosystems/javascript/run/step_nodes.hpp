// Which steps of a command are nodes of the tree, and their results.
#pragma once

#include "ecosystems/javascript/run/command_scope.hpp"
#include "ecosystems/javascript/run/test_events.hpp"

namespace assay::javascript {

/// Reports the `faults`, and the steps that have passed and that tested or checked something.
void report_steps(const StepLog& log, const std::vector<const Step*>& faults, CommandScope& scope,
                  TestEvents& tests, EventSink& events);

}  // namespace assay::javascript
