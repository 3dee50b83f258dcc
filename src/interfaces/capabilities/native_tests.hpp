// The command with which a project's people run its tests without assay, for `assay verify`.
#pragma once

#include <vector>

#include "interfaces/services.hpp"

namespace assay {

struct NativeRequest {
  /// Of one ecosystem.
  std::vector<const Project*> projects;
  const Selection& selection;
  FileIndex& files;
  const Environment& environment;
  Settings settings;
  /// Gives a new, empty folder.
  std::function<std::string()> make_folder;
};

struct NativeTests {
  std::vector<const Project*> projects;
  /// They run in turn, until one fails. The last runs the tests.
  std::vector<Command> steps;
  /// It writes reports that `assay import` reads into this folder, or else to its standard output.
  std::string report_folder;
  bool prints_report = false;
  /// A crash in one of a project's programs or files does not keep it from running the others.
  bool runs_parts_apart = false;
  /// Whether a test of its report is really an error outside the tests, as in a hook.
  bool (*stands_for_error)(std::string_view name) = nullptr;
};

/// A project that has no such command is in none of the answers.
using NativePlanner = Result<std::vector<NativeTests>> (*)(const NativeRequest&);

}  // namespace assay
