// Holds back the verdicts that a later part of a process's output can still change.
//
// Under -count and -cpu a test runs several times, and fails if any run does. And a test that
// `testing.RunTests` starts may be meant to fail: then the test around it passes, which Go never
// lets the parent of a failed subtest do.
#pragma once

#include <functional>
#include <map>
#include <string>
#include <vector>

#include "ecosystems/go/run/output_decoder.hpp"
#include "model/tree/node.hpp"

namespace assay::go {

/// How many functions have each name. A package and its external test package can share one.
using Namesakes = std::map<std::string, int, std::less<>>;
Namesakes namesakes_among(const Nodes& functions);

class VerdictHolder {
 public:
  struct Habits {
    bool repeats = false;
    bool nests = false;
    /// See `start_over`.
    bool may_start_over = false;
    Namesakes namesakes;
  };

  VerdictHolder(Habits habits, std::function<void(const Event&)> emit)
      : m_habits(std::move(habits)), m_emit(std::move(emit)) {}

  void take(Event event);
  void finish();
  /// The output of another process follows. Tests that already have their verdicts run in it only
  /// for what they leave to the others.
  void start_over();
  /// The number that a test has in the events that are passed on. One that only runs again has
  /// none.
  [[nodiscard]] int number_of(int test) const {
    return test == k_no_test || !is_needed() ? test : m_numbers.at(test);
  }

 private:
  struct Test {
    int parent = k_no_test;
    std::vector<int> children;
    Verdict verdict = Verdict::skipped;
    Duration duration{};
    /// It has ended, and shows as paused.
    bool is_held = false;
    bool is_reported = false;
    /// Its process was ended before it was.
    bool was_cut_off = false;
    bool was_meant_to_fail = false;
  };

  [[nodiscard]] bool is_needed() const {
    return m_habits.repeats || m_habits.nests || m_habits.may_start_over;
  }
  void start(Event event);
  void end(const Event& event);
  void overrule_below(int number);
  void release(int number);

  Habits m_habits;
  std::function<void(const Event&)> m_emit;
  std::vector<int> m_numbers;
  std::vector<Test> m_tests;
  /// By parent, name and place among its namesakes.
  std::map<std::tuple<int, std::string, int>, int> m_known;
  std::map<std::string, int> m_starts;
  bool m_has_started_over = false;
};

}  // namespace assay::go
