// What libFuzzer drives. The ordinary tests replay the seeds, so that no target can rot.
#pragma once

#include <functional>
#include <string>
#include <string_view>
#include <vector>

#include "base/text/text.hpp"

namespace assay::fuzz {

struct Target {
  std::string_view name;
  /// Hands the input to a parser, or to a family of them. Throws if one breaks a rule.
  void (*check)(std::string_view input);
  /// Shell patterns for the files of the checkout that are seeds.
  Strings files;
  Strings texts;

  [[nodiscard]] Strings seeds(const std::string& checkout) const;
};

using Targets = std::vector<Target>;

Targets all_targets();
Targets source_targets();
Targets output_targets();
Targets file_targets();
Targets value_targets();
Targets record_targets();

void require(bool holds, std::string_view rule);

/// A folder that lasts as long as the process, for the parsers that read a file themselves.
const std::string& scratch_folder();
/// Gives the file's path.
std::string scratch_file(std::string_view name, std::string_view content);

/// Requires the same account of a text whose lines end in CRLF, if it has no CR of its own.
void require_same_with_crlf(std::string_view text,
                            const std::function<std::string(std::string_view)>& account_of);

}  // namespace assay::fuzz
