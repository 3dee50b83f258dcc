#pragma once

#include <map>
#include <optional>
#include <set>
#include <string>

#include "base/text/text.hpp"

namespace assay::cmake {

/// What the texts in a program's or a library's file say of the other programs that it could use.
class ProgramTexts {
 public:
  /// `sources` are the project's, as absolute paths.
  explicit ProgramTexts(Strings sources) : m_sources(std::move(sources)) {}

  /// These are the names that it looks for.
  void look_for(const std::set<std::string>& names);

  /// Whether it has the name, or can start a script that may.
  bool may_use(const std::string& file, const std::string& name);
  bool loads_libraries(const std::string& file) { return findings_in(file).loads_libraries; }

 private:
  struct Findings {
    std::set<std::string, std::less<>> names;
    bool starts_scripts = false;
    bool loads_libraries = false;
  };

  const Findings& findings_in(const std::string& file);
  Findings search(const std::string& file);
  bool sources_call_exec();

  Strings m_sources;
  std::optional<bool> m_sources_call_exec;
  std::string m_names;
  std::map<std::string, Findings> m_findings;
};

}  // namespace assay::cmake
