#pragma once

#include "ecosystems/cmake/cases/case_decoder.hpp"
#include "ecosystems/cmake/cases/case_driver.hpp"

namespace assay::cmake {

/// What `--list-test-cases --reporters=xml` prints. Nothing if it is not that.
std::optional<std::vector<ListedCase>> read_doctest_listing(std::string_view output);

/// Follows `--reporters=xml`.
class DoctestDecoder final : public CaseDecoder {
 public:
  DoctestDecoder(const PathResolver& paths, EventSink& events, RunExtent extent);

 private:
  void take(const pugi::xml_node& element) override;
  void take_close(std::string_view name) override;
  [[nodiscard]] Finished conclusion(const Exit& exit) const override;
  void take_assertion(const pugi::xml_node& element);
  [[nodiscard]] bool has_passed(const pugi::xml_node& result) const;

  bool m_may_fail = false;
  bool m_should_fail = false;
  bool m_is_excused = false;
  bool m_reports_failure = false;
};

}  // namespace assay::cmake
