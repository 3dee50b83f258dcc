#pragma once

#include "base/fs/output_file.hpp"
#include "cli/commands.hpp"
#include "report/bench/benchstat_report.hpp"
#include "report/run/github_annotations.hpp"
#include "report/run/json_report.hpp"
#include "report/run/junit_report.hpp"

namespace assay::cli {

/// Shows one run as the flags ask, in text or in JSON Lines, and tells any further observers.
class RunReports final : public RunObserver {
 public:
  explicit RunReports(const Invocation& invocation,
                      const std::shared_ptr<const ShardManifest>& shard = nullptr);

  /// For the file of `--junit`: one comes before the run, and one after it.
  Result<> claim_files();
  [[nodiscard]] Result<> write_files() const;

  /// Fits the text to how much the selection holds.
  void expect(const LoadedRun& loaded);
  void add(RunObserver& observer) { m_observers.push_back(&observer); }
  /// Says what the run's own lines do not.
  [[nodiscard]] ExitCode conclude(const RunOutcome& outcome) const;

  void on_begin() override { tell(&RunObserver::on_begin); }
  void on_choice(const Node& test, const AffectedReason& cause) override;
  void on_busy(const Node& node, std::string_view step) override {
    tell(&RunObserver::on_busy, node, step);
  }
  void on_idle(const Node& node) override { tell(&RunObserver::on_idle, node); }
  void on_tick() override { tell(&RunObserver::on_tick); }
  void on_output(const Node* test, std::string_view bytes) override {
    tell(&RunObserver::on_output, test, bytes);
  }
  void on_stray_output(const Node& group, std::string_view text, bool has_failure) override {
    tell(&RunObserver::on_stray_output, group, text, has_failure);
  }
  void on_project_end(const Node& root) override { tell(&RunObserver::on_project_end, root); }
  void on_diagnosis(const Diagnosis& diagnosis) override {
    tell(&RunObserver::on_diagnosis, diagnosis);
  }
  void on_debuggable(const Node& group, const DebugTarget& target) override {
    tell(&RunObserver::on_debuggable, group, target);
  }
  void on_result(const Node& node, const TestResult& result, bool counted) override {
    tell(&RunObserver::on_result, node, result, counted);
  }
  void on_progress(const Node& fuzz_target, const FuzzProgress& search) override {
    tell(&RunObserver::on_progress, fuzz_target, search);
  }
  void on_host(const Node& group, const EditorVersion& host) override {
    tell(&RunObserver::on_host, group, host);
  }
  void on_notice(std::string_view message) override;
  void on_warning(std::string_view message) override;
  void on_coverage(const CoverageReport& report) override {
    tell(&RunObserver::on_coverage, report);
  }
  void on_summary(const Summary& summary) override { tell(&RunObserver::on_summary, summary); }
  void on_abandon() override { tell(&RunObserver::on_abandon); }

 private:
  template <class Event, class... Details>
  void tell(Event event, const Details&... details) {
    for (RunObserver* observer : m_observers) {
      (observer->*event)(details...);
    }
  }

  const Invocation& m_invocation;
  TextReport m_text;
  JsonReport m_json;
  BenchstatReport m_benchstat;
  JUnitReport m_junit;
  std::optional<OutputFile> m_junit_file;
  std::optional<GitHubAnnotations> m_annotations;
  std::vector<RunObserver*> m_observers;
};

}  // namespace assay::cli
