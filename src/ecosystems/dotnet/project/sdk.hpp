#pragma once

#include <string>

#include "base/hash.hpp"
#include "base/process/environment.hpp"
#include "base/result.hpp"

namespace assay::dotnet {

struct Installation {
  /// The `dotnet` program, without links.
  std::string program;
  /// Changes when an SDK is added or removed, and with it the one that a project gets.
  Hash sdks = k_no_hash;
  /// For every .NET process.
  Environment environment;
};

/// Starts no process.
Result<Installation> find_installation(const Environment& environment);

}  // namespace assay::dotnet
