#pragma once

#include <map>
#include <string>

#include "model/changes/inputs.hpp"

namespace assay::go {

/// Hashes all that decides which inputs a test binary has: file names, build constraints, imports
/// and embed patterns. Most edits leave that alone, and then `go list` need not be asked again.
class ImportShapes {
 public:
  explicit ImportShapes(std::string workspace) : m_workspace(std::move(workspace)) {}

  /// `k_no_hash` if an input is unknown. Reads the workspace's packages among the inputs, once
  /// each.
  Hash of(const InputRecord& record);

 private:
  [[nodiscard]] Hash of_package(const Input& package) const;

  std::string m_workspace;
  std::map<Input, Hash> m_packages;
};

}  // namespace assay::go
