#pragma once

#include <string>
#include <vector>

#include "base/text/json.hpp"
#include "model/settings.hpp"

namespace assay::javascript {

/// The commands that compile a package for its tests, each to be started in its folder.
///
/// They are what `npm test` would run first, less linting; else its compile scripts. If those only
/// bundle, its type check comes before them.
std::vector<Strings> compile_steps(const std::string& folder, const Json& manifest,
                                   const Settings& settings);

}  // namespace assay::javascript
