// CMakePresets.json and the files around it, with inheritance, macros and conditions worked out.
#pragma once

#include <map>
#include <string>
#include <vector>

#include "base/hash.hpp"
#include "base/process/environment.hpp"
#include "base/result.hpp"
#include "base/text/json.hpp"

namespace assay::cmake {

using JsonMembers = std::map<std::string, Json>;

/// One preset, with all that it inherits.
class PresetView {
 public:
  struct Place {
    std::string source_folder;
    std::string file_folder;
    const Environment* environment = nullptr;
  };

  /// `lineage` has the preset, and then its ancestors in the order in which they count.
  PresetView(std::vector<Json> lineage, Place place);

  /// For a build or test preset.
  void inherit_from(const PresetView& configure);

  [[nodiscard]] std::string name() const { return m_lineage.front()["name"].text(); }
  [[nodiscard]] Json operator[](std::string_view field) const;
  /// Those of an object, which is inherited member by member.
  [[nodiscard]] JsonMembers members(std::string_view field) const;
  /// Replaces the macros in a text.
  [[nodiscard]] std::string expand(const Json& text) const { return expand(text.text(), 0); }
  [[nodiscard]] Strings expand_all(const Json& texts) const;
  [[nodiscard]] Environment environment() const;
  /// It is not hidden, and its condition holds.
  [[nodiscard]] bool is_usable() const;

 private:
  [[nodiscard]] std::string expand(std::string_view text, int depth) const;
  [[nodiscard]] std::string macro(std::string_view kind, const std::string& key, int depth) const;
  [[nodiscard]] bool holds(const Json& condition) const;

  std::vector<Json> m_lineage;
  Place m_place;
  JsonMembers m_variables;
  std::string m_generator;
};

struct PresetFiles {
  /// Each has only the usable ones.
  std::vector<PresetView> configure;
  std::vector<PresetView> build;
  std::vector<PresetView> test;
  Hash text = k_no_hash;
};

/// Empty for a folder without such files. `environment` must outlive the result.
Result<PresetFiles> read_preset_files(const std::string& folder, const Environment& environment);

}  // namespace assay::cmake
