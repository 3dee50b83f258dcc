#pragma once

#include <cstdint>
#include <string>

#include "base/process/command.hpp"
#include "base/process/suspension.hpp"
#include "model/run/run_observer.hpp"
#include "report/run/failure_digest.hpp"
#include "report/run/live_panel.hpp"
#include "report/run/output_echo.hpp"
#include "report/run/overview.hpp"

namespace assay {

/// A run for people: a line for each result or project, then each failure in full, then the totals.
class TextReport final : public RunObserver {
 public:
  enum class Detail : std::uint8_t { failures, results, output };

  struct Options {
    Style style;
    std::string workspace;
    Detail detail = Detail::results;
    /// Keep a panel of what is running at the foot of the screen.
    bool is_live = false;
    /// Show what tests print just as it comes, for someone who steps through them.
    bool is_debugging = false;
  };

  TextReport(Options options, ByteSink write, ByteSink warn);

  /// Before a run, as far as it is known. `is_one_process` says that no output can mix.
  void expect(std::size_t tests, bool is_one_test, bool is_one_process);

  void on_choice(const Node& test, const AffectedReason& cause) override;
  void on_busy(const Node& node, std::string_view step) override;
  void on_idle(const Node& node) override { m_panel.end(node); }
  void on_tick() override;
  void on_output(const Node* test, std::string_view bytes) override;
  void on_stray_output(const Node& group, std::string_view text, bool has_failure) override;
  void on_project_end(const Node& root) override;
  void on_diagnosis(const Diagnosis& diagnosis) override;
  void on_result(const Node& node, const TestResult& result, bool counted) override;
  void on_progress(const Node& fuzz_target, const FuzzProgress& search) override;
  void on_host(const Node& group, const EditorVersion& host) override;
  void on_notice(std::string_view message) override;
  void on_warning(std::string_view message) override;
  void on_summary(const Summary& summary) override;
  void on_coverage(const CoverageReport& report) override;
  void on_abandon() override { clear_panel(); }

 private:
  [[nodiscard]] bool may_condense() const {
    return m_options.is_live && m_options.detail == Detail::results &&
           m_options.style.command == "run";
  }
  void take_cancellation(const Node& node, const TestResult& result, bool counted);
  void show(const std::string& lines);
  std::string erase_panel();
  void clear_panel();

  Options m_options;
  ByteSink m_write;
  ByteSink m_warn;
  LivePanel m_panel;
  FailureDigest m_failures;
  OutputEcho m_echo;
  Overview m_overview;
  bool m_echoes = false;
  /// Only projects and failures get a line.
  bool m_is_condensed = false;
  Summary m_so_far;
  std::size_t m_cancelled = 0;
  std::string m_cancellation;
  std::string m_coverage;
  Clock::time_point m_start = active_now();
  /// Lines that wait for the panel's next redraw, so that it does not flicker.
  std::string m_waiting;
  bool m_has_panel = false;
  Duration m_suspended_before_panel{};
};

}  // namespace assay
