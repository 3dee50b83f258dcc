#pragma once

#include <string>
#include <vector>

#include "model/doctor_line.hpp"
#include "report/style.hpp"
#include "report/tree/list_entry.hpp"

namespace assay {

/// An indented line of the tree.
std::string node_as_text(const ListEntry& listed, const Style& style, bool with_id);
std::string findings_as_text(const std::vector<DoctorLine>& findings, const Style& style);

}  // namespace assay
