#pragma once

#include "adapters/analyst.hpp"

namespace assay::go {

/// The inputs of a package's build are its dependency graph, so it needs no finer one.
class GoAnalyst final : public Analyst {
 public:
  [[nodiscard]] bool is_source(std::string_view file) const override;
  [[nodiscard]] Strings files_of(const Project& project, VisibleFiles& files) const override;
  [[nodiscard]] std::optional<CodeOutline> outline(const std::string& file,
                                                   std::string_view text) const override;
};

}  // namespace assay::go
