// Coverage of a build folder that was compiled with --coverage.
#pragma once

#include "base/text/json.hpp"
#include "interfaces/services.hpp"

namespace assay::cmake {

/// A script for CMAKE_PROJECT_INCLUDE. It adds to the project's flags, whatever they are.
constexpr std::string_view k_coverage_script =
    "add_compile_options(\"$<$<COMPILE_LANGUAGE:C,CXX>:--coverage;-O0;-fprofile-update=atomic>\")\n"
    "add_link_options(--coverage)\n";

/// Of one of the `files` in gcov's JSON.
Regions gcov_regions(const Json& file);

/// Before the tests, so that the counts are theirs alone.
Task<> clear_counters(std::string build_folder);
/// After them. If gcov cannot tell, it warns.
Task<> record_counters(RunServices& services, ProjectContext& context, std::string build_folder,
                       Nodes tests);

}  // namespace assay::cmake
