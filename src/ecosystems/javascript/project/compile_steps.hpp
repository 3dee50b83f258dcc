#pragma once

#include <string>
#include <vector>

#include "base/text/json.hpp"
#include "ecosystems/javascript/project/done_steps.hpp"
#include "model/settings.hpp"

namespace assay::javascript {

/// The commands that compile a package that is not run by its test script, each to be started in
/// its folder.
///
/// They are what `npm test` would run first, less linting; else its compile scripts. If those only
/// bundle, its type check comes before them.
std::vector<Strings> compile_steps(const std::string& folder, const Json& manifest,
                                   const Settings& settings);

/// The parts of the test script that those stand for.
DoneSteps compiling_steps(const std::string& folder, const Json& manifest);

/// Those that the `compile` setting names.
std::vector<Strings> chosen_compile_steps(const Json& manifest, const Settings& settings);

}  // namespace assay::javascript
