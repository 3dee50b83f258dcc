#pragma once

#include "adapters/go/explainer.hpp"
#include "adapters/go/module_setup.hpp"
#include "adapters/go/package_suites.hpp"
#include "adapters/go/tracer.hpp"

namespace assay::go {

/// A package whose test binary is ready.
struct BuiltPackage {
  Host& host;
  Job& job;
  const ModuleSetup& setup;
  const PackageSuites& suites;
  /// Starts the binary with the user's own flags.
  Command command;
  Explainer explainer;
  /// The nodes of the binary's top-level functions, in the order in which they run.
  Nodes functions;
  Tracer& tracer;
};

/// Runs selected tests that lie within suites, each by its suite's route.
Task<> run_suites(const BuiltPackage& package, Nodes tests);

}  // namespace assay::go
