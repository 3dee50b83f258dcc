#pragma once

#include "ecosystems/cmake/ctest/catalog.hpp"
#include "interfaces/capabilities/source_rules.hpp"

namespace assay::cmake {

class CMakeSourceRules final : public SourceRules {
 public:
  [[nodiscard]] bool is_source(std::string_view file) const override;
  [[nodiscard]] bool is_built(const std::string& root, std::string_view path) const override;
};

/// The build tool knows the targets' graph: it links a program again when anything in it changes.
/// So a test stands or falls with its program, and with whatever that could load or start.
std::vector<std::pair<const Node*, Hash>> products_of(const Catalog& catalog,
                                                      const std::string& build_folder);

}  // namespace assay::cmake
