#pragma once

#include "interfaces/launch.hpp"

namespace assay {

/// Works on a launch, and so serves every framework whose tests run in a process.
class Debugger {
 public:
  virtual ~Debugger() = default;

  /// Makes the process wait for this debugger, and emit `Debuggable` once one can attach.
  virtual void hold(ProcessLaunch& launch, EventSink& events) const = 0;
};

}  // namespace assay
