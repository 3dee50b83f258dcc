#pragma once

#include <string>

#include "report/style.hpp"
#include "smoke/records.hpp"

namespace assay {

/// A row for each hook, with its times.
std::string smoke_table(const SmokeReport& report, const Style& style, bool is_ascii);
/// The failures by their cause, what has changed since `earlier` if there is one, and the totals.
std::string smoke_findings(const SmokeReport& report, const SmokeReport* earlier,
                           const Style& style);
/// One call, as `assay dev` shows it.
std::string smoke_record_text(const SmokeRecord& record, const Style& style);
/// Whether a text ends as `smoke_findings` does.
bool is_smoke_text(std::string_view text);

}  // namespace assay
