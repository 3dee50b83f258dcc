#pragma once

#include "interfaces/capabilities/debugging.hpp"

namespace assay::cmake {

/// Describes a held test process to a debugger, in the dialect of `cmake.debugger`.
class NativeDebugger final : public Debugger {
 public:
  explicit NativeDebugger(const Settings& settings);

  void hold(ProcessLaunch& launch, EventSink& events) const override;

 private:
  std::string m_type;
};

}  // namespace assay::cmake
