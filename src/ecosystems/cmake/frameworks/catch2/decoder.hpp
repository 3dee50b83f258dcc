#pragma once

#include "ecosystems/cmake/cases/case_decoder.hpp"
#include "ecosystems/cmake/cases/case_driver.hpp"

namespace assay::cmake {

/// Version 3 exits with it, and its discovery module makes CTest take that for a skip.
constexpr int k_all_skipped_code = 4;

/// What `--list-test-names-only -v high` prints in version 2.
std::vector<ListedCase> read_catch2_names(std::string_view output);
/// What `--list-tests` prints there, for the same cases.
void add_catch2_tags(std::string_view output, std::vector<ListedCase>& cases);
/// What `--list-tests -r xml` prints in version 3. Nothing if it is not that.
std::optional<std::vector<ListedCase>> read_catch2_listing(std::string_view output);

/// Follows `--reporter xml`.
class Catch2Decoder final : public CaseDecoder {
 public:
  /// Version 3 exits with 4 if every case was skipped. `accepts_skips` if that is no fault.
  Catch2Decoder(const PathResolver& paths, EventSink& events, RunExtent extent, bool accepts_skips);

 private:
  void take(const pugi::xml_node& element) override;
  void take_close(std::string_view name) override;
  [[nodiscard]] Finished conclusion(const Exit& exit) const override;
  void take_assertion(const pugi::xml_node& element);
  void take_result(const pugi::xml_node& element);

  bool m_accepts_skips;
  /// The messages of `INFO` and `CAPTURE`, which come before their assertion.
  std::string m_context;
  bool m_should_fail = false;
  bool m_reports_failure = false;
};

}  // namespace assay::cmake
