#pragma once

#include "engine/record/run_access.hpp"

namespace assay {

/// All that is known of what one project's tests used in one run.
struct RunEvidence {
  const SourceRules* rules = nullptr;
  BuildRecord build;
  /// See `Built`.
  Strings outputs;
  RunAccess::Spans spans;
  /// What its framework has seen them open or look for, as absolute paths.
  std::set<std::string> reported;
  std::set<std::string> variables;
  /// The keys of the footprints of its earlier results.
  std::set<Hash> earlier;
  /// Its processes may have loaded files in an earlier run.
  bool keeps_processes = false;
  /// assay then reads sources while the tests run.
  bool records_coverage = false;
  Hash settings = k_no_hash;
};

/// After `access` has stopped. `hasher` has seen nothing before that. It blocks.
Footprint make_footprint(const RunEvidence& evidence, const RunAccess& access, FileSurvey& survey,
                         InputHasher& hasher);

}  // namespace assay
