#pragma once

#include <string>
#include <vector>

#include "ecosystems/javascript/project/scripts.hpp"

namespace assay::javascript {

/// The parts of a test script that assay carries out itself, in a package that has configurations.
/// The script then runs without them, so that nothing else in it is lost.
struct DoneSteps {
  /// Each runs whole, with its hooks.
  Strings scripts;
  /// As they are written.
  Strings commands;

  [[nodiscard]] bool has_script(std::string_view name) const;
  /// A step with `true` in the place of what is done. Empty if that is all of it.
  [[nodiscard]] std::string rest_of(std::string_view step) const;
  /// The role of each command that the test script still has to run.
  [[nodiscard]] std::vector<Role> roles_left(const Scripts& all) const;
};

}  // namespace assay::javascript
