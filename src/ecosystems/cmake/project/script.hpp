// Reads CMake scripts without evaluating them.
#pragma once

#include <string>
#include <string_view>
#include <vector>

#include "model/tree/declaration.hpp"

namespace assay::cmake {

constexpr std::string_view k_list_file = "CMakeLists.txt";

struct Call {
  /// In lower case, as commands ignore case.
  std::string name;
  Strings arguments;
  int line = 0;
  int end_line = 0;
};

struct Script {
  std::vector<Call> calls;
  /// False if a call, a string or a comment is left open.
  bool complete = true;
};

Script parse_script(std::string_view text);
/// The `add_test` calls whose names are plain text.
FileScan scan_list_file(const std::string& file, std::string_view text);

}  // namespace assay::cmake
