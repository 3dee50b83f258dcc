#pragma once

#include <map>
#include <optional>
#include <string>
#include <vector>

#include "base/text/json.hpp"
#include "model/run/verdict.hpp"

namespace assay::smoke {

/// A source map of version 3 (ECMA-426). Tests that run in Node use its own `SourceMap`, but a
/// smoke run needs no Node.
class SourceMap {
 public:
  /// `folder` is the map's own. webpack counts its paths from `package`.
  SourceMap(const Json& map, const std::string& folder, const std::string& package);
  /// The one that a script names, if that can be read.
  static std::optional<SourceMap> of_script(const std::string& script, const std::string& package);

  /// Lines and columns start at 1.
  [[nodiscard]] std::optional<Location> locate(int line, int column) const;
  /// A map counts UTF-16 units, and QuickJS characters.
  [[nodiscard]] int units_for(int line, int characters) const;

 private:
  struct Segment {
    std::int64_t column;
    /// Out of range for code that has no source.
    std::int64_t source;
    std::int64_t line;
  };

  std::string m_script;
  Strings m_sources;
  std::vector<std::vector<Segment>> m_lines;
};

}  // namespace assay::smoke
