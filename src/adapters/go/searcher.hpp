#pragma once

#include <cstdint>

#include "adapters/fuzzing.hpp"
#include "adapters/go/explainer.hpp"
#include "adapters/job.hpp"

namespace assay::go {

class FuzzLog;

class GoSearcher final : public Searcher {
 public:
  enum class Program : std::uint8_t { test_binary, gotest };

  /// `command` starts it with the user's own flags.
  GoSearcher(Host& host, Program program, Command command, Explainer explainer)
      : m_host(host),
        m_program(program),
        m_command(std::move(command)),
        m_explainer(std::move(explainer)) {}

  Task<TestResult> search(const Node& target, const Turn& turn) override;

 private:
  [[nodiscard]] Command command_for(const Node& target, const Turn& turn) const;
  [[nodiscard]] TestResult result_of(const Node& target, const FuzzLog& log,
                                     const Result<Exit>& exit) const;

  Host& m_host;
  Program m_program;
  Command m_command;
  Explainer m_explainer;
};

}  // namespace assay::go
