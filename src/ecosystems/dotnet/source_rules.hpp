#pragma once

#include "interfaces/capabilities/source_rules.hpp"

namespace assay::dotnet {

/// The inputs of a project's build take in the projects that it refers to, so it needs no graph.
class DotNetSourceRules final : public SourceRules {
 public:
  [[nodiscard]] bool is_source(std::string_view file) const override {
    const std::string name = lowercase(name_of(file));
    return name.ends_with(".cs") || name.ends_with(".fs") || name.ends_with(".fsi") ||
           name.ends_with(".vb");
  }

  [[nodiscard]] bool is_built(const std::string& root, std::string_view path) const override {
    for (; path != parent_of(path); path = parent_of(path)) {
      if (is_one_of(name_of(path), {"bin", "obj", "TestResults"}) &&
          !expand_pattern(join_path(root, parent_of(path)), "*proj").empty()) {
        return true;
      }
    }
    return false;
  }
};

}  // namespace assay::dotnet
