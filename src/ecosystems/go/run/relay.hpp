#pragma once

#include <map>
#include <set>
#include <string>
#include <unordered_map>
#include <unordered_set>

#include "ecosystems/go/run/decoder.hpp"
#include "ecosystems/go/run/failure_parser.hpp"
#include "interfaces/runner.hpp"

namespace assay::go {

/// Turns the decoder's numbered tests into nodes. To Go, a suite is a test and its methods are
/// subtests; in the tree, it is a group of tests.
class Relay {
 public:
  /// `functions` are the nodes of the program's top-level functions, in the order in which they
  /// run.
  Relay(const Node& package, const Nodes& functions, const Batch& batch, Attempt& attempt);

  void take(const Event& event);
  /// After an orderly end: says what each suite's hooks and guard have done to it.
  void conclude_suites(const FailureParser& failure_parser);

  /// Null for a test that is not followed.
  [[nodiscard]] const Node* node(int test) const;
  [[nodiscard]] bool saw_failure() const { return m_saw_failure; }
  [[nodiscard]] bool saw_repeat() const { return !m_repeats.empty(); }
  /// The name of a test that failed when it ran a second time; empty if none did.
  [[nodiscard]] const std::string& failed_repeat() const { return m_failed_repeat; }

 private:
  struct SuiteState {
    std::optional<Verdict> verdict;
    bool has_failed_method = false;
    /// Outside its methods.
    Excerpt output{Excerpt::k_default_limit};
    std::unordered_map<std::string_view, const Node*> unstarted;
  };

  const Node* identify(const Event& event);
  const Node* identify_function(const std::string& name);
  const Node* identify_subtest(const Node& parent, const std::string& key);
  void take_for_suite(const Node& suite, const Event& event);

  const Node& m_package;
  const Batch& m_batch;
  Attempt& m_attempt;
  std::unordered_map<std::string, Nodes> m_unstarted;
  std::set<std::pair<const Node*, std::string>> m_with_namesakes;
  /// Those that the batch has tests of.
  std::map<const Node*, SuiteState> m_suites;
  Nodes m_nodes;
  /// Suites that only the filter let in, and all within them.
  std::unordered_set<int> m_bystanders;
  bool m_saw_failure = false;
  std::unordered_map<int, std::string> m_repeats;
  std::string m_failed_repeat;
};

}  // namespace assay::go
