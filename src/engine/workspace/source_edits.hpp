// How assay changes a workspace's sources.
#pragma once

#include <functional>
#include <map>
#include <optional>
#include <string>
#include <vector>

#include "interfaces/capabilities/source_editor.hpp"
#include "interfaces/ecosystem.hpp"

namespace assay {

std::string edited(std::string text, const std::set<TextEdit>& edits);

/// The texts that edits were worked out from. Each file is read once.
class SourceTexts {
 public:
  /// The text that an editor has of a file, if it has it open.
  using Unsaved = std::function<std::optional<std::string_view>(const std::string& file)>;

  explicit SourceTexts(std::string root, Unsaved unsaved = nullptr)
      : m_root(std::move(root)), m_unsaved(std::move(unsaved)) {}

  /// Without its BOM.
  Result<std::string_view> read(const std::string& file);
  /// Changes all of the files or none. It refuses if one is no longer as it was read.
  [[nodiscard]] Result<> apply(const Edits& edits) const;

 private:
  std::string m_root;
  Unsaved m_unsaved;
  std::map<std::string, std::string> m_texts;
};

/// The nearest node, from this one upwards, whose declaration can take a marker. Null if none can.
const Node* markable_node(const Node& node);
/// Adds to `edits` what gives such a node a marker.
Result<> add_marker_edits(const Ecosystem& ecosystem, const Tree& tree, const Node& node,
                          Marker marker, SourceTexts& texts, Edits& edits);

std::vector<ScaffoldTarget> scaffold_targets(const std::string& file, std::string_view text,
                                             int line);
/// Gives the file that it has written. It never overwrites one.
Result<std::string> write_scaffold(FileIndex& files, const std::string& target);

}  // namespace assay
