#pragma once

#include <string>

#include "base/text/json_object.hpp"
#include "model/flaky/diagnosis.hpp"
#include "report/run/failure_digest.hpp"

namespace assay {

std::string diagnosis_as_text(const Diagnosis& diagnosis, const FailureDigest& digest,
                              const Style& style);
std::string diagnosis_as_json(const Diagnosis& diagnosis);
/// Without the failure and the command, for a message in an editor.
std::string diagnosis_in_brief(const Diagnosis& diagnosis);

std::string flaky_record_as_text(const Node& test, const FlakyRecord& record, const Style& style);
std::string flaky_record_as_json(const Node& test, const FlakyRecord& record);

}  // namespace assay
