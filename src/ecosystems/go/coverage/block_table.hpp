// A cover profile has a line for every block of a binary, and writing it takes a quick test longer
// than its work. The counter files that Go writes anyway hold only the functions that ran. Their
// format, and that of the meta-data file, is version 1 of Go's `internal/coverage`.
#pragma once

#include <optional>
#include <string>
#include <string_view>
#include <vector>

namespace assay::go {

/// Where the blocks of one binary are.
class BlockTable {
 public:
  /// From a process's GOCOVERDIR. Nothing if several binaries wrote there, or in another format.
  static std::optional<BlockTable> found_in(const std::string& folder);
  static std::optional<BlockTable> decode(std::string_view meta_data);

  /// A cover profile of what the binary's processes reached. Empty if none has written its
  /// counters whole.
  [[nodiscard]] std::string profile_from(const std::string& folder) const;
  /// The lines that one counter file gives to it.
  [[nodiscard]] std::optional<std::string> lines_of(std::string_view counters) const;

 private:
  struct Function {
    std::string file;
    /// As a profile has each, between the file and the count.
    std::vector<std::string> blocks;
  };

  /// How the names of its counter files begin.
  std::string m_prefix;
  std::vector<std::vector<Function>> m_packages;
};

}  // namespace assay::go
