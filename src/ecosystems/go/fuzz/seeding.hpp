// Writes `f.Add(...)` into a fuzz target.
#pragma once

#include "ecosystems/go/fuzz/fuzz_site.hpp"
#include "ecosystems/go/scan/evaluator.hpp"
#include "interfaces/capabilities/fuzzing.hpp"

namespace assay::go {

/// A fuzz target in the text of its file, which must outlive it.
class TargetSource {
 public:
  TargetSource(std::string_view text, const Node& target);
  TargetSource(const TargetSource&) = delete;
  TargetSource& operator=(const TargetSource&) = delete;
  ~TargetSource() = default;

  [[nodiscard]] const FuzzSite& site() const { return m_site; }
  /// Each seed is a list of arguments. One that the target has already is not added again.
  [[nodiscard]] Result<SeedEdits> add_seeds(const std::vector<Strings>& seeds) const;

 private:
  [[nodiscard]] std::size_t offset_of(std::string_view part) const;
  [[nodiscard]] TextEdit insertion_of(const Strings& calls) const;
  [[nodiscard]] std::optional<TextEdit> import_of_math() const;

  const Node& m_target;
  Outline m_outline;
  Evaluator m_evaluator{m_outline, nullptr};
  std::string_view m_newline;
  const Item* m_item = nullptr;
  FuzzSite m_site;
};

}  // namespace assay::go
