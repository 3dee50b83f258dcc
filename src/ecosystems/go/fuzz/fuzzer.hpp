#pragma once

#include <cstdint>

#include "ecosystems/go/failure_parser.hpp"
#include "interfaces/capabilities/fuzzing.hpp"
#include "interfaces/services.hpp"

namespace assay::go {

class FuzzLog;

class GoFuzzer final : public Fuzzer {
 public:
  enum class Program : std::uint8_t { test_binary, gotest };

  /// `command` starts it with the user's own flags.
  GoFuzzer(RunServices& services, Program program, Command command, FailureParser failure_parser)
      : m_services(services),
        m_program(program),
        m_command(std::move(command)),
        m_failure_parser(std::move(failure_parser)) {}

  Task<TestResult> search(const Node& target, const FuzzSlice& turn) override;

 private:
  [[nodiscard]] Command command_for(const Node& target, const FuzzSlice& turn) const;
  [[nodiscard]] TestResult result_of(const Node& target, const FuzzLog& log,
                                     const Result<Exit>& exit) const;

  RunServices& m_services;
  Program m_program;
  Command m_command;
  FailureParser m_failure_parser;
};

}  // namespace assay::go
