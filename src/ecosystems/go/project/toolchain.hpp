#pragma once

#include <string>

#include "base/process/environment.hpp"
#include "base/result.hpp"

namespace assay::go {

struct Toolchain {
  std::string go;
  /// `go` is a script or a version manager's shim, so its file says nothing about the toolchain.
  bool is_wrapper = false;
};

/// Looks on PATH, then in GOROOT. Starts nothing.
Result<Toolchain> find_toolchain(const Environment& environment);

}  // namespace assay::go
