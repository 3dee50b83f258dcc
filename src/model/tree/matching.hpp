// Matches what a runner reports in a file with what the file declares. Titles can repeat or be
// generated there, so lines decide where names cannot.

#pragma once

#include <cstdint>
#include <vector>

#include "model/tree/declaration.hpp"

namespace assay {

/// Gives each listing the occurrence of the declaration that it comes from, so that a test keeps
/// its id when an equal title before it is left out. Others get the next free ones.
void number_occurrences(std::vector<ListedNode>& listings, const Declaration* parent);

/// Whether it stands for a whole file (`FileScan::is_node`).
bool is_file_node(const Node& node);

/// Whether a key is one of the titles that a `Declaration::pattern` makes.
bool fits_title(std::string_view key, std::string_view pattern);

enum class LineMatch : std::uint8_t {
  /// The report's line, if it has one, must lie in the declaration.
  within,
  /// The file may have been edited since the report.
  nearest,
};

/// The child of `parent` that generates a node with no declaration of its own: a pattern that its
/// key fits, or its title in a loop.
const Declaration* generator_of(const NodeInfo& report, const Declaration& parent, LineMatch match);

}  // namespace assay
