#pragma once

#include <set>

#include "base/process/command.hpp"
#include "model/run/run_observer.hpp"

namespace assay {

/// Marks each failure's line under GitHub Actions, with workflow commands. Add it after the report
/// that it shares a stream with: in between, it turns those commands off, so that no test's name or
/// output is taken for one.
class GitHubAnnotations final : public RunObserver {
 public:
  /// `folder` is the workspace within the repository, and `secret` is what no test can guess.
  GitHubAnnotations(std::string folder, std::string secret, ByteSink write)
      : m_folder(std::move(folder)), m_secret(std::move(secret)), m_write(std::move(write)) {}

  void on_begin() override;
  void on_result(const Node& node, const TestResult& result, bool counted) override;
  void on_summary(const Summary& /*summary*/) override { on_abandon(); }
  void on_abandon() override;

 private:
  void add(std::set<std::string>& causes, std::string_view level, std::string_view label,
           const Node& node, const TestResult& result);

  std::string m_folder;
  std::string m_secret;
  ByteSink m_write;
  std::string m_commands;
  /// Their causes, as one build error is that of many tests.
  std::set<std::string> m_errors;
  std::set<std::string> m_warnings;
};

}  // namespace assay
