#pragma once

#include "ecosystems/go/coverage/tracer.hpp"
#include "ecosystems/go/project/module_setup.hpp"
#include "ecosystems/go/run/failure_parser.hpp"
#include "ecosystems/go/suites/package_suites.hpp"

namespace assay::go {

/// A package whose test binary is ready.
struct BuiltPackage {
  RunServices& services;
  ProjectContext& context;
  const ModuleSetup& setup;
  const PackageSuites& suites;
  /// Starts the binary with the user's own flags.
  Command command;
  FailureParser failure_parser;
  /// The nodes of the binary's top-level functions, in the order in which they run.
  Nodes functions;
  Tracer& tracer;
};

/// Runs selected tests that lie within suites, each by its suite's route.
Task<> run_suites(const BuiltPackage& package, Nodes tests);

}  // namespace assay::go
