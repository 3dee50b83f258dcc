#pragma once

#include "interfaces/capabilities/source_rules.hpp"

namespace assay::javascript {

/// Whether a file or a folder is where a package's compiler or bundler writes.
bool is_compiled_output(const std::string& root, std::string_view path);

class JavaScriptSourceRules final : public SourceRules {
 public:
  [[nodiscard]] bool is_source(std::string_view file) const override;
  [[nodiscard]] bool is_built(const std::string& root, std::string_view path) const override {
    return is_compiled_output(root, path);
  }
  [[nodiscard]] bool is_check(const Node& test) const override;
  [[nodiscard]] bool loads_sources_late() const override { return true; }
  [[nodiscard]] SourceHints hints(const std::string& file) const override;
  [[nodiscard]] std::optional<CodeOutline> outline(const std::string& file,
                                                   std::string_view text) const override;
  [[nodiscard]] std::unique_ptr<DependencyGraph> graph(const Project& project, const Node& top,
                                                       const std::string& root) const override;
};

}  // namespace assay::javascript
