#pragma once

#include <string>

#include "smoke/records.hpp"

namespace assay {

/// Version 1 of the JSON that `bible-ext-smoke` writes, with fields of assay's own.
std::string smoke_envelope(const SmokeReport& report, const SmokeReport* earlier);

}  // namespace assay
