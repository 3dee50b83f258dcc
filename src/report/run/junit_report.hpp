#pragma once

#include <map>
#include <string>
#include <vector>

#include "model/run/run_observer.hpp"

namespace assay {

struct ShardManifest;

/// Gathers a run as JUnit XML: a suite for each project, and a case for each result that the
/// summary counts.
class JUnitReport final : public RunObserver {
 public:
  explicit JUnitReport(std::shared_ptr<const ShardManifest> shard = nullptr)
      : m_shard(std::move(shard)) {}

  void on_result(const Node& node, const TestResult& result, bool counted) override;
  void on_host(const Node& group, const EditorVersion& host) override;
  void on_stray_output(const Node& group, std::string_view text, bool has_failure) override;
  void on_summary(const Summary& summary) override;

  [[nodiscard]] std::string xml() const;

  /// Whether a file that starts so is a JUnit report, and whether assay wrote it.
  static bool is_one(std::string_view start);
  static bool is_own(std::string_view start);

 private:
  struct Case {
    std::string name;
    std::string id;
    Location declared;
    TestResult result;
  };
  struct Suite {
    std::string name;
    Summary summary;
    std::vector<Case> cases;
    Strings hosts;
    std::string stray_output;
  };

  /// The new names of the cases whose class and name another has too.
  [[nodiscard]] std::map<const Case*, std::string> renamed_cases() const;

  /// By project id.
  std::map<std::string, Suite> m_suites;
  Summary m_summary;
  std::shared_ptr<const ShardManifest> m_shard;
};

}  // namespace assay
