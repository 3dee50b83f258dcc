#pragma once

#include "interfaces/job.hpp"
#include "interfaces/runner.hpp"

namespace assay::cmake {

/// Describes a held test process to a debugger, in the dialect of `cmake.debugger`.
class NativeDebugger {
 public:
  explicit NativeDebugger(const Settings& settings);

  /// Makes a launch wait for this debugger.
  void hold(Launch& launch, Attempt& attempt) const;

 private:
  std::string m_type;
};

}  // namespace assay::cmake
