// The JSON Lines of docs/reports.md. Fields and line types may be added, never changed.
#pragma once

#include <string>

#include "base/process/command.hpp"
#include "base/text/json_object.hpp"
#include "model/run/run_observer.hpp"
#include "report/tree/list_entry.hpp"

namespace assay {

struct ShardManifest;

constexpr int k_schema_version = 1;

std::string stack_as_json(const std::vector<StackFrame>& stack);

std::string node_as_json(const ListEntry& listed);

/// The fields of a `result` line that are not about its node, and those of a `summary`.
void add_result(JsonObject& line, const TestResult& result);
void add_summary(JsonObject& line, const Summary& summary);

class JsonReport final : public RunObserver {
 public:
  explicit JsonReport(ByteSink write, std::shared_ptr<const ShardManifest> shard = nullptr)
      : m_write(std::move(write)), m_shard(std::move(shard)) {}

  void on_choice(const Node& test, const AffectedReason& cause) override;
  void on_result(const Node& node, const TestResult& result, bool counted) override;
  void on_stray_output(const Node& group, std::string_view text, bool has_failure) override;
  void on_diagnosis(const Diagnosis& diagnosis) override;
  void on_progress(const Node& fuzz_target, const FuzzProgress& search) override;
  void on_host(const Node& group, const EditorVersion& host) override;
  void on_debuggable(const Node& group, const DebugTarget& target) override;
  void on_notice(std::string_view message) override;
  void on_warning(std::string_view message) override;
  void on_coverage(const CoverageReport& report) override;
  void on_summary(const Summary& summary) override;

 private:
  ByteSink m_write;
  std::shared_ptr<const ShardManifest> m_shard;
};

}  // namespace assay
