#pragma once

#include <map>
#include <string>
#include <string_view>

#include "base/text/text.hpp"
#include "model/tree/node.hpp"

namespace assay::dotnet {

/// The test methods that a project's sources show. They fill in what older runners leave unsaid.
class DeclaredMethods {
 public:
  DeclaredMethods() = default;
  explicit DeclaredMethods(const Node& root);

  /// Those with a `.` or a `(`, as F# allows.
  [[nodiscard]] const Strings& odd_names() const { return m_odd_names; }
  /// The one method around a line. Empty if there is none, or more.
  [[nodiscard]] std::string_view around(const Location& place) const;

 private:
  struct Method {
    /// Empty if several start on its line.
    std::string name;
    int end_line = 0;
  };

  Strings m_odd_names;
  /// By file, and then by first line.
  std::map<std::string, std::map<int, Method>> m_methods;
};

}  // namespace assay::dotnet
