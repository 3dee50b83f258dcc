// Builds without MSBuild, by repeating its calls of the C# compiler and its copies.
#pragma once

#include <map>
#include <set>
#include <string>
#include <vector>

#include "ecosystems/dotnet/build/build_notes.hpp"
#include "ecosystems/dotnet/project/sdk.hpp"
#include "interfaces/services.hpp"

namespace assay::dotnet {

/// The state of the files that the reported projects read and make.
BuildSurvey survey_of(const std::vector<BuildReport>& reports);
/// Hashes those of a build's inputs that a survey leaves out.
Hash state_beyond_survey(const std::vector<BuildReport>& reports, const InputRecord& inputs,
                         const std::string& root);

class ShortBuild {
 public:
  ShortBuild(RunServices& services, const Installation& installation)
      : m_services(services), m_installation(installation) {}

  /// Adds a project and those that it refers to. Returns false if anything but their sources has
  /// changed since `last`, or none of those has.
  bool add(const std::vector<BuildReport>& reports, const BuildSurvey& last);
  /// Returns false if a compiler fails, or its arguments are not known. MSBuild can then go on from
  /// where this has stopped.
  Task<bool> run();

 private:
  void order(const std::string& project, std::vector<const BuildReport*>& ordered,
             std::set<std::string>& seen) const;
  [[nodiscard]] bool needs_compiling(const BuildReport& report) const;
  Task<bool> compile(const BuildReport& report);
  bool copy(const std::vector<FileCopy>& copies);

  RunServices& m_services;
  const Installation& m_installation;
  /// By assembly.
  std::map<std::string, BuildReport> m_reports;
  /// The assemblies whose sources have been edited.
  std::set<std::string> m_edited;
  std::set<std::string> m_written;
};

}  // namespace assay::dotnet
