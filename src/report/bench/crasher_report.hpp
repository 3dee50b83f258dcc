#pragma once

#include <string>

#include "base/text/json_object.hpp"
#include "model/bench/crasher.hpp"
#include "report/style.hpp"

namespace assay {

std::string crasher_as_text(const Crasher& crasher, const Style& style);
std::string promotion_as_text(const Promotion& promotion, const Style& style);

JsonObject crasher_as_json(const Crasher& crasher);
JsonObject promotion_as_json(const Promotion& promotion);

}  // namespace assay
