#pragma once

#include "interfaces/capabilities/source_rules.hpp"

namespace assay::go {

/// The inputs of a package's build are its dependency graph, so it needs no finer one.
class GoSourceRules final : public SourceRules {
 public:
  [[nodiscard]] bool is_source(std::string_view file) const override;
  [[nodiscard]] Strings files_of(const Project& project, VisibleFiles& files) const override;
  [[nodiscard]] std::optional<CodeOutline> outline(const std::string& file,
                                                   std::string_view text) const override;
};

}  // namespace assay::go
