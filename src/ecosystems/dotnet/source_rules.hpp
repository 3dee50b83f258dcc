#pragma once

#include "base/fs/paths.hpp"
#include "base/text/regex.hpp"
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

  [[nodiscard]] SourceHints hints(const std::string& file) const override {
    static const Regex builds(R"(<(Target|UsingTask)\s|<(Compile|Import)\s[^>]*\$\()");
    static const Regex reads(
        R"re(\.(cs|fs|vb)"|\bProcess(StartInfo\b|\.Start\()|\b(Get|Enumerate)Files\()re");
    if (is_source(file)) {
      return {.uses_other_code = reads.found_in(read_file(file).value_or(""))};
    }
    const bool is_definition =
        file.ends_with("proj") || is_one_of(ending_of(file), {".props", ".targets"});
    return {.builds_other_code = is_definition && builds.found_in(read_file(file).value_or(""))};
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
