#pragma once

#include <string_view>

namespace assay {

/// Whether output holds the report of a race detector, a sanitizer or Valgrind. Such a report
/// proves a fault however seldom it comes, so a pass on a retry would say nothing.
bool has_sanitizer_report(std::string_view output);

}  // namespace assay
