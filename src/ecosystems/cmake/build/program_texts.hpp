#pragma once

#include <map>
#include <set>
#include <string>

namespace assay::cmake {

/// What the texts in a program's or a library's file say of the other programs that it could use.
class ProgramTexts {
 public:
  /// These are the names that it looks for.
  void look_for(const std::set<std::string>& names);

  /// Whether it has the name, or can start a script that may.
  bool may_use(const std::string& file, const std::string& name);

 private:
  struct Findings {
    std::set<std::string, std::less<>> names;
    bool starts_scripts = false;
  };

  [[nodiscard]] Findings search(const std::string& file) const;

  std::string m_names;
  std::map<std::string, Findings> m_findings;
};

}  // namespace assay::cmake
