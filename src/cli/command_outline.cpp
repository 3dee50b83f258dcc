#include "cli/command_outline.hpp"

namespace assay::cli {

Choices OptionOutline::choices() const {
  std::string_view alternatives = placeholder;
  if (consume(alternatives, "[")) {
    alternatives.remove_suffix(1);
  }
  Choices choices;
  for (const std::string_view each : split(alternatives, '|')) {
    if (each == "DIR") {
      choices.paths = Choices::Paths::folders;
    } else if (is_one_of(each, {"FILE", "PATH", "TARGET"})) {
      choices.paths = Choices::Paths::files;
    } else if (!each.empty() && each == lowercase(each)) {
      choices.words.emplace_back(each);
    }
  }
  return choices;
}

std::vector<const CommandOutline*> CommandOutline::flattened() const {
  std::vector all{this};
  for (const CommandOutline& command : commands) {
    const auto below = command.flattened();
    all.insert(all.end(), below.begin(), below.end());
  }
  return all;
}

}  // namespace assay::cli
