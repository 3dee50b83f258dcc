#pragma once

#include <string>

#include "ecosystems/cmake/ctest/entry.hpp"
#include "ecosystems/cmake/debugger.hpp"
#include "ecosystems/cmake/path_resolver.hpp"
#include "interfaces/job.hpp"

namespace assay::cmake {

/// A GoogleTest program that has listed its tests.
struct GTestProgram {
  const Node* node = nullptr;
  Strings command;
  /// All that the command runs when it is given no further filter.
  Strings runnable_names;
};

/// A `--gtest_filter` value for the wanted names among all of a program's.
///
/// The syntax has no escapes. `?` stands in for each character that it reserves, and other names
/// that this lets in are excluded where they can be spelled.
std::string gtest_filter(const Strings& wanted, const Strings& all);

/// Runs a GoogleTest program's tests in batches.
class GTestRunner final : public Runner {
 public:
  GTestRunner(RunServices& services, const GTestProgram& program, const Properties& properties,
              const PathResolver& places, bool isolates, std::optional<NativeDebugger> debugger)
      : m_services(services),
        m_program(program),
        m_properties(properties),
        m_places(places),
        m_isolates(isolates),
        m_debugger(std::move(debugger)) {}

  [[nodiscard]] std::size_t capacity(const Nodes& tests, bool /*everything*/) const override {
    return m_isolates ? 1 : tests.size();
  }
  Task<Ending> run(const Batch& batch, Attempt& attempt) override;
  void explain(const Node& node, TestResult& result) const override;

 private:
  Result<Command> command_for(const Batch& batch, const std::string& report_file);

  RunServices& m_services;
  const GTestProgram& m_program;
  const Properties& m_properties;
  const PathResolver& m_places;
  bool m_isolates;
  std::optional<NativeDebugger> m_debugger;
};

}  // namespace assay::cmake
