#pragma once

#include "ecosystems/go/project/module_setup.hpp"
#include "ecosystems/go/project/test_flags.hpp"
#include "interfaces/framework.hpp"

namespace assay::go {

/// A package's tests. Which of them the build constraints let in is known even if they do not
/// build.
struct TestBinary final : Program {
  std::shared_ptr<const ModuleSetup> setup;
  SharedSuites suites;
  TestFlags flags;
  /// Its tests can run other tests through `testing.RunTests`.
  bool nests_tests = false;
  std::string goroot;
  Strings ignored_files;
  /// Why there is no binary, unless the package has nothing to build.
  Problem problem;

  [[nodiscard]] bool exists() const { return !command.arguments.empty(); }
};

}  // namespace assay::go
