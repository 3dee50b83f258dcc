#pragma once

#include <string>
#include <string_view>

namespace assay::smoke {

/// Each line of `text`, with the id in brackets ahead of it and a line feed after it.
std::string log_lines(std::string_view extension_id, std::string_view text);
/// Whether a file that starts so is made of such lines.
bool is_log(std::string_view start);

}  // namespace assay::smoke
