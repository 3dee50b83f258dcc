#pragma once

#include <string>

#include "base/process/command.hpp"
#include "model/run/run_observer.hpp"

namespace assay {

/// Every sample, in the text format of `go test -bench`, which benchstat reads.
class BenchstatReport final : public RunObserver {
 public:
  explicit BenchstatReport(ByteSink write) : m_write(std::move(write)) {}

  void on_result(const Node& node, const TestResult& result, bool counted) override;

 private:
  ByteSink m_write;
  std::string m_heading;
};

}  // namespace assay
