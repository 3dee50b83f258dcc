#pragma once

#include <map>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "ecosystems/dotnet/run/catalog.hpp"
#include "interfaces/launch.hpp"

namespace assay::dotnet {

/// Turns what one process says of its cases into events.
class CaseResults {
 public:
  /// With `adopts`, a case that the catalog lacks joins it.
  CaseResults(Catalog& catalog, EventSink& events, bool adopts)
      : m_catalog(catalog), m_events(events), m_adopts(adopts) {}

  void started(const TestCase& test);
  /// Without a test, for what no case has claimed.
  void output(std::string_view text) { m_events.emit(event::Output{TestRef::none, text}); }
  void output(const std::string& id, std::string_view text);
  /// A result with a name other than its case's is one of many.
  void ended(const TestCase& test, const std::string& name, TestResult result,
             std::string_view output);
  /// After a run that came to its end: no case will get any more results.
  void close();
  /// For the cases that a finished run has announced and then not run.
  void skip_unended(const char* why);
  /// These two are for cases that the run has passed over in silence.
  void skip(const Catalog::Entry& entry, const char* why);
  void withdraw(const std::vector<const Catalog::Entry*>& entries);

  [[nodiscard]] bool has_heard_of(const Catalog::Entry& entry) const {
    return m_states.contains(&entry);
  }
  [[nodiscard]] bool has_failures() const { return m_has_failures; }
  /// The results that were not skips.
  [[nodiscard]] int count_of_run() const { return m_count_of_run; }

 private:
  struct State {
    bool is_started = false;
    bool is_ended = false;
    /// For a case with many results: their sum, and how often each name has come.
    TestResult sum{.verdict = Verdict::skipped};
    std::map<std::string, int> rows;
  };

  /// Of the cases that share an id, the first that has not ended, or else the last.
  const Catalog::Entry* entry_for(const std::string& id);
  const Catalog::Entry* entry_or_new(const TestCase& test);
  TestRef ref_of(const Catalog::Entry& entry);
  void start(const Catalog::Entry& entry);

  Catalog& m_catalog;
  EventSink& m_events;
  std::unordered_map<const Catalog::Entry*, TestRef> m_refs;
  bool m_adopts;
  std::unordered_map<const Catalog::Entry*, State> m_states;
  std::vector<const Catalog::Entry*> m_open;
  bool m_has_failures = false;
  int m_count_of_run = 0;
};

}  // namespace assay::dotnet
