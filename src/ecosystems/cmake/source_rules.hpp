#pragma once

#include "interfaces/capabilities/source_rules.hpp"

namespace assay::cmake {

class CMakeSourceRules final : public SourceRules {
 public:
  /// Its scripts can compile a source from anywhere.
  [[nodiscard]] SourceHints hints(const std::string& /*file*/) const override {
    return {.uses_other_code = true};
  }
  [[nodiscard]] bool is_source(std::string_view file) const override;
  [[nodiscard]] bool is_built(const std::string& root, std::string_view path) const override;
};

}  // namespace assay::cmake
