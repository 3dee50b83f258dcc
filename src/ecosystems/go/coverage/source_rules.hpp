#pragma once

#include "interfaces/capabilities/source_rules.hpp"

namespace assay::go {

/// The inputs of a package's build are its dependency graph, so it needs no finer one.
class GoSourceRules final : public SourceRules {
 public:
  [[nodiscard]] bool is_source(std::string_view file) const override;
  [[nodiscard]] bool has_all_code_in_inputs() const override { return true; }
  [[nodiscard]] bool matters_to_tools(std::string_view variable) const override;
  [[nodiscard]] std::string profile_name(const std::string& file) const override;
  [[nodiscard]] SourceHints hints(const std::string& file) const override;
  [[nodiscard]] std::optional<CodeOutline> outline(const std::string& file,
                                                   std::string_view text) const override;
};

}  // namespace assay::go
