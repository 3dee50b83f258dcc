// What the builds and tests of one run open and write.
//
// The system does not say which process opened a file, so each open counts for every project that
// was at work at the time. That errs towards running more.
#pragma once

#include "base/async/loop.hpp"
#include "base/lease.hpp"
#include "base/linux/access_log.hpp"
#include "engine/affected/file_survey.hpp"

namespace assay {

class RunAccess {
 public:
  /// A stretch of time in which a build or some tests were at work.
  struct Span {
    AccessLog::Period first = 0;
    AccessLog::Period end = 0;
  };

  using Spans = std::vector<Span>;
  /// By paths that are named as inputs are.
  using Accesses = AccessLog::Accesses;

  explicit RunAccess(FileSurvey& survey);

  /// It can be awaited again and again.
  Task<> start();
  /// Adds a span to `spans` when the lease ends.
  Task<Lease> observe_tests(Spans& spans);
  Task<Lease> observe_build(Spans& spans);

  // The rest blocks.

  /// Files that were only written are left out.
  [[nodiscard]] Accesses read_in(const Spans& spans) const;
  [[nodiscard]] Accesses written_in(const Spans& spans) const;
  /// Says that a build which can write anywhere was at work.
  void note_open_build(const Spans& spans);
  [[nodiscard]] bool is_complete() const { return !m_log.problem(); }
  /// Whether a file that was written while a build or tests ran is their work.
  bool is_made_by_run(const std::string& file, const AccessLog::Access& access, bool is_of_build,
                      bool was_cut_short);
  /// After the last test: decides who wrote what, and stores that. Gives any loss of events.
  std::optional<Error> stop(bool was_cut_short);

  // The rest is for after `stop`.

  /// Whether nothing else was at work in these spans of tests.
  [[nodiscard]] bool were_alone(const Spans& spans) const;
  [[nodiscard]] WrittenFile::Author author_of(const std::string& file) const;
  /// Whether it has changed in this run, perhaps by a person's hand after a test had read it.
  [[nodiscard]] bool is_in_doubt(const std::string& file) const {
    return m_in_doubt.contains(file);
  }
  [[nodiscard]] WallTime end() const { return m_end; }

 private:
  Task<Lease> observe(Spans& spans, Spans& all);
  [[nodiscard]] Accesses named(const Accesses& absolute) const;
  bool has_relatives(const std::string& file);

  FileSurvey& m_survey;
  AccessLog m_log;
  bool m_is_starting = false;
  Latch m_started;
  int m_observers = 0;
  Spans m_tests;
  Spans m_builds;
  /// Those of builds that can write anywhere.
  Spans m_open_builds;
  std::mutex m_mutex;
  WrittenFiles m_written;
  std::set<std::string> m_in_doubt;
  WallTime m_end;
};

}  // namespace assay
