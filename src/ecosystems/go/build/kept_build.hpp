#pragma once

#include <cstdint>
#include <string>

#include "base/hash.hpp"
#include "base/text/text.hpp"

namespace assay::go {

/// What the go command says about a package's test binary without building it.
struct PackageFacts {
  std::string goroot;
  Strings ignored_files;
  /// All that the binary depends on is among its inputs.
  bool is_reusable = false;
  /// The facts hold for as long as ImportShapes gives this.
  Hash shape = k_no_hash;
  /// Its C or assembly includes files that the go command does not know of.
  bool has_includes = false;
  /// See `ShortBuild`.
  bool allows_short_build = false;
};

/// What is remembered of a package's build, as the notes of its BuildRecord.
struct KeptBuild {
  /// The binary's name in the project's state folder. Empty if it cannot be used again.
  std::string binary;
  std::uint64_t size = 0;
  Strings flags;
  PackageFacts facts;
  /// The identity of the suites that it was built with.
  Hash harness = k_no_hash;
  /// The package builds, or is left out of the build, and has no tests to put in a binary.
  bool needs_no_binary = false;
  /// See `TestBinary`.
  bool nests_tests = false;

  /// Makes a new binary the only one in `folder`, and this build's if that works.
  void keep(const std::string& built, const std::string& folder);
  [[nodiscard]] std::string encode() const;
  static KeptBuild decode(std::string_view notes);
};

/// Whether a test binary can run tests from within a test. It blocks.
bool can_nest_tests(const std::string& binary);

}  // namespace assay::go
