#pragma once

#include "cli/command_outline.hpp"

namespace assay::cli {

/// What a manual page says beyond the commands. Its prose is written as in `help_texts.hpp`.
struct ManualProse {
  struct Section {
    std::string_view title;
    std::string_view text;
  };

  std::string_view version;
  std::string_view description;
  /// They end the page.
  std::vector<Section> sections;
};

/// In roff, with the `man` macros.
std::string write_manual_page(const CommandOutline& program, const ManualProse& prose);

}  // namespace assay::cli
