// An ecosystem's optional means of changing sources. It only computes edits; the engine or the
// editor makes them.
#pragma once

#include <compare>
#include <cstddef>
#include <functional>
#include <map>
#include <optional>
#include <set>
#include <string>
#include <string_view>
#include <vector>

#include "base/fs/file_index.hpp"
#include "base/result.hpp"
#include "model/tree/tree.hpp"

namespace assay {

/// In bytes of a text without its BOM.
struct TextEdit {
  std::size_t offset = 0;
  std::size_t size = 0;
  std::string text;

  auto operator<=>(const TextEdit&) const = default;
};

/// By file.
using Edits = std::map<std::string, std::set<TextEdit>>;

struct MarkOrder {
  const Tree& tree;
  /// Its declaration can take a marker.
  const Node& node;
  Marker marker;
  /// Of the node's file, and the offset in it of the word that carries the marker.
  std::string_view text;
  std::size_t offset = 0;
  /// The text of another of the project's sources.
  std::function<Result<std::string_view>(const std::string& file)> read;
};

struct ScaffoldTarget {
  std::string title;
  /// As `assay scaffold` takes it.
  std::string target;
};

struct NewFile {
  std::string file;
  std::string text;
};

class SourceEditor {
 public:
  virtual ~SourceEditor() = default;

  [[nodiscard]] virtual Result<Edits> mark(const MarkOrder& order) const = 0;

  /// What tests could be written for, seen from a line of any file.
  [[nodiscard]] virtual std::vector<ScaffoldTarget> scaffold_targets(const std::string& /*file*/,
                                                                     std::string_view /*text*/,
                                                                     int /*line*/) const {
    return {};
  }
  /// Nothing if the target is not of its language.
  [[nodiscard]] virtual Result<std::optional<NewFile>> scaffold(
      FileIndex& /*files*/, const std::string& /*target*/) const {
    return std::nullopt;
  }
};

}  // namespace assay
