#pragma once

#include <memory>
#include <optional>

#include "engine/run/pipeline.hpp"

namespace assay {

/// A git revision of the workspace, built in the cache folder so that its benchmarks can run
/// beside today's. The last one is kept, with its builds.
class BaselineCheckout final : private RunObserver {
 public:
  explicit BaselineCheckout(RunContext& context) : m_context(context) {}

  /// Builds the projects of these jobs that it has.
  Task<Result<>> build(std::string revision, const Jobs& jobs);
  /// The same benchmarks as `current`'s, if it has their function.
  std::optional<DeferredBenchmark> counterpart_of(const DeferredBenchmark& current);

 private:
  [[nodiscard]] std::string copy_of(const std::string& path) const;
  Task<Result<std::string>> check_out(std::string revision, std::string folder);

  void on_result(const Node& node, const TestResult& result, bool counted) override;

  RunContext& m_context;
  Lease m_lock;
  /// The top folders of the repository and of its copy.
  std::string m_top;
  std::string m_files;
  std::unique_ptr<Workspace> m_workspace;
  Selection m_selection{.purpose = Purpose::bench};
  std::vector<LoadedProject> m_projects;
  std::unique_ptr<RunFolders> m_folders;
  std::optional<FileSurvey> m_survey;
  std::optional<RunContext> m_aside;
  Jobs m_jobs;
  std::string m_build_error;
};

}  // namespace assay
