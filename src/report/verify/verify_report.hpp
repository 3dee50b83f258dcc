#pragma once

#include "model/run/verification.hpp"
#include "report/style.hpp"

namespace assay {

std::string verification_as_text(const Verification& verification, const Style& style);
/// JSON Lines.
std::string verification_as_json(const Verification& verification);

}  // namespace assay
