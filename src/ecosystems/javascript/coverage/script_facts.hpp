#pragma once

#include <set>
#include <string>

#include "base/text/text.hpp"

namespace assay::javascript {

/// What a script's text shows of the files that it uses. It errs towards more.
struct ScriptFacts {
  /// The files that its relative paths lead to, in the workspace's terms.
  Strings imports;
  /// The last parts of its other strings that look like the names of files.
  std::set<std::string, std::less<>> mentions;
  /// It can run any script: it computes a path, uses an alias or starts a program.
  bool runs_anything = false;
  /// It lists folders.
  bool reads_anything = false;
  /// It wraps functions so that they run only once.
  bool memoizes = false;
  /// It fills a variable when that is first needed.
  bool is_lazy = false;
  /// Mocha runs hooks outside any suite for the tests of every file.
  bool has_root_hooks = false;
  bool has_global_setup = false;
};

ScriptFacts read_script_facts(const std::string& root, const std::string& file);

}  // namespace assay::javascript
