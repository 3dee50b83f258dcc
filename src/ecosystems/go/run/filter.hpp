// Patterns for -test.run and -test.skip.
//
// Go splits a pattern at `|` into alternatives and those at `/` into one regular expression for
// each level, and it splits names at every slash too. It keeps only the last expression compiled,
// so the cost of each name grows with the size of a pattern that has more than one.
#pragma once

#include <cstddef>
#include <string>

#include "ecosystems/go/project/name_filter.hpp"
#include "interfaces/framework.hpp"

namespace assay::go {

/// Go numbers the later uses of a subtest's name: `a#01`. Where the source shows only one use, a
/// loop or a helper may make more, and any of them can be the one on its line.
bool stands_for_namesakes(const Node& test);

/// A test's name as Go splits it.
Strings name_levels(const Node& test);

/// How many of the leading tests one -test.run pattern can take.
std::size_t filter_capacity(const Nodes& tests, const NameFilter& own = {});
/// Below the tests, it asks for what the project's `own` -run does.
std::string run_pattern(const Nodes& tests, const NameFilter& own = {});
/// Before v1.34, gotest looks for suites in the first alternative alone. This can match more.
std::string single_run_pattern(const Nodes& tests, const NameFilter& own);
/// The same for fuzz targets and their seeds. gotest starts only the suites that it also matches.
std::string seeds_pattern(const Nodes& tests);
/// Empty if there is nothing to skip.
std::string skip_pattern(const Batch& batch, const NameFilter& own = {});

}  // namespace assay::go
