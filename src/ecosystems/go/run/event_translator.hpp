#pragma once

#include <optional>
#include <string>
#include <unordered_set>
#include <vector>

#include "ecosystems/go/run/output_decoder.hpp"
#include "interfaces/launch.hpp"

namespace assay::go {

/// What Go calls a program's top-level functions, and the methods of the batch's suites.
/// `functions` are in the order in which they run: a package and its external test package can both
/// declare a name.
std::vector<TestName> names_in(const Nodes& functions, const Batch& batch);

/// Puts what the testing package says in the engine's terms. To Go, a suite is a test and its
/// methods are subtests; in the tree, it is a group of tests.
class EventTranslator {
 public:
  EventTranslator(const Node& package, const Nodes& functions, const Batch& batch,
                  EventSink& events);

  void take(const Event& event);
  /// After an orderly end. Go fails a suite before it panics, so until then that means nothing.
  void conclude_suites();

  [[nodiscard]] TestRef package() const { return m_package; }
  [[nodiscard]] TestRef ref_of(int test) const {
    return test == k_no_test ? TestRef::none : m_tests.at(test).ref;
  }

 private:
  struct Test {
    TestRef ref;
    /// Its position in `m_suites`, if it is one.
    std::optional<std::size_t> suite;
    /// Only kept if `m_open_ended` has any.
    std::string path;
  };

  struct SuiteRun {
    TestRef ref;
    std::optional<Verdict> verdict;
    /// Outside its methods.
    Excerpt output{Excerpt::k_default_limit};
  };

  Test start_function(std::string_view name);
  Test start_subtest(const Test& parent, std::string_view name);
  void take_for_suite(SuiteRun& suite, const Event& event);

  EventSink& m_events;
  TestRef m_package;
  std::unordered_set<std::string_view> m_function_names;
  std::unordered_set<std::string_view> m_suite_names;
  bool m_has_one_suite = false;
  /// The paths of the subtests that also stand for their numbered namesakes, and of their siblings
  /// that the source declares.
  std::unordered_set<std::string> m_open_ended;
  std::unordered_set<std::string> m_declared;
  std::vector<Test> m_tests;
  std::vector<SuiteRun> m_suites;
};

}  // namespace assay::go
