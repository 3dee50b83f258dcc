// An ecosystem for tests of the engine alone. Its program is a shell script, whose tests each do
// what their name starts with: pass, fail, crash, exit, hang, omit, flaky, twice or stranger.
#pragma once

#include <gmock/gmock.h>
#include <map>

#include "engine/run/run.hpp"
#include "support/sandbox.hpp"

namespace assay::test {

/// How the next run's build system and framework behave, and what they have been asked.
struct Script {
  Strings tests;
  Traits traits;
  /// Shell commands after the last test.
  std::string ending = "echo done";
  /// The program says nothing of a test until all have run.
  bool is_buffered = false;
  Problem build_problem;
  std::map<std::string, Marking> markings;
  /// Asked before the tests are listed.
  std::vector<SessionQuery> queries;

  int builds = 0;
  std::vector<Batch> batches;
  /// For each process, the tests that it was given.
  Strings launches;
};

class ScriptedTest : public testing::Test, RunObserver {
 protected:
  using Verdicts = std::map<std::string, std::string>;

  ScriptedTest();

  /// By label, such as "passed" or "errored:crash". The test fails if a node has two results.
  Verdicts run();

  Sandbox box;
  Script script;
  Selection selection{.purpose = Purpose::test};
  RunOptions options;
  /// The run is cancelled as this test starts.
  std::string cancels_at;
  Result<RunOutcome> outcome;
  std::map<std::string, TestResult> results;

 private:
  void on_busy(const Node& node, std::string_view step) override;
  void on_result(const Node& node, const TestResult& result, bool counted) override;

  Cancellation* m_cancellation = nullptr;
};

}  // namespace assay::test
