// All that assay knows of one kind of project: a build system, the test frameworks that its
// programs can use, and some optional capabilities.
//
// The two halves are apart because they vary apart: CMake builds for several frameworks. Neither
// decides what happens next. The engine calls both, in the order of engine/run/pipeline.hpp.
#pragma once

#include <memory>
#include <span>
#include <string_view>
#include <vector>

#include "interfaces/build_system.hpp"
#include "interfaces/capabilities/benchmarks.hpp"
#include "interfaces/capabilities/fuzzing.hpp"
#include "interfaces/capabilities/native_tests.hpp"
#include "interfaces/capabilities/report_names.hpp"
#include "interfaces/capabilities/source_editor.hpp"
#include "interfaces/capabilities/source_rules.hpp"
#include "interfaces/framework.hpp"

namespace assay {

struct Ecosystem {
  /// Starts its projects' ids and names its section of `assay.toml`.
  std::string_view name;
  /// What it looks for, as a phrase: "Go module (go.mod) with _test.go files".
  std::string_view looks_for;
  /// What its users call a project, as in "Run Package".
  std::string_view project_noun = "Package";
  std::vector<SettingSpec> settings;

  std::shared_ptr<const BuildSystem> build_system;
  /// Each scans every source. A program goes to the first that opens it.
  std::vector<std::shared_ptr<const Framework>> frameworks;
  std::shared_ptr<const SourceRules> source_rules;

  /// Raise it whenever a framework's `scan` changes, so that cached scans are made again.
  int scan_version = 1;
  /// Whether scanning finds every top-level test, so that a project in which a selection matches
  /// nothing need not be built.
  bool scan_is_complete = false;
  /// A project's programs are builds of the same tests, so one that fails bears on any of them.
  bool programs_share_sources = false;

  // Each of these may be null.
  Linker linker = nullptr;
  std::shared_ptr<const SourceEditor> editor;
  std::shared_ptr<const Corpus> corpus;
  std::shared_ptr<const BenchmarkRules> benchmarks;
  const ReportNameRules* report_names = nullptr;
  NativePlanner native_tests = nullptr;

  /// Pure, and called from many threads. A file that is being edited comes with a `memory`.
  [[nodiscard]] FileScan scan(const std::string& file, std::string_view text,
                              syntax::Memory* memory) const {
    FileScan found{.file = file};
    for (const auto& framework : frameworks) {
      framework->scan(found, text, memory);
    }
    return found;
  }

  /// What its benchmarks are built for.
  [[nodiscard]] Platform platform(const Environment& environment) const {
    return benchmarks ? benchmarks->platform(environment) : Platform::here();
  }
};

std::span<const Ecosystem> all_ecosystems();

}  // namespace assay
