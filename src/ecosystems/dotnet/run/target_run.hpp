#pragma once

#include <memory>
#include <optional>
#include <string>

#include "ecosystems/dotnet/build/build.hpp"
#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

/// One target framework's part in a job.
class TargetRun {
 public:
  /// A catalog is kept for as long as `build` stays the same.
  TargetRun(RunServices& services, ProjectContext& context, const Installation& installation,
            Target target, Hash build);

  [[nodiscard]] const std::string& framework() const { return m_assembly.report.framework; }
  /// Why it has no catalog, unless it is not meant to have tests.
  [[nodiscard]] const std::optional<TestResult>& failure() const { return m_failure; }
  /// The failure lies in how the project or the machine is set up.
  [[nodiscard]] bool is_refused() const { return m_is_refused; }
  [[nodiscard]] Catalog* catalog() const { return m_catalog.get(); }

  /// Chooses its driver, and takes the catalog that is kept or else asks for one.
  Task<> prepare();
  /// Whether a kept catalog could lack rows that the selection means.
  [[nodiscard]] bool needs_fresh_catalog(const Nodes& selected) const;
  Task<> discover();
  Task<> run(const Node& top, Nodes selected);

 private:
  Result<> load_settings();
  [[nodiscard]] std::string catalog_file() const;
  [[nodiscard]] std::string catalog_key() const;
  void warn_of_no_coverage(const Error& why);
  Task<> record_coverage(Nodes tests);

  RunServices& m_services;
  ProjectContext& m_context;
  Assembly m_assembly;

  std::optional<TestResult> m_failure;
  bool m_is_refused = false;
  std::unique_ptr<Protocol> m_protocol;
  std::unique_ptr<Catalog> m_catalog;
  bool m_is_catalog_fresh = false;
};

}  // namespace assay::dotnet
