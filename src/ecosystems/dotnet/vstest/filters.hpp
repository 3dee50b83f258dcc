// How the project's filter holds in a run of some of an assembly's tests.
#pragma once

#include <string>

#include "ecosystems/dotnet/run/protocol.hpp"

namespace assay::dotnet {

Filtering vstest_filtering(const Assembly& assembly);

/// What to run the whole assembly under, in place of a list of cases. One of the two is empty.
struct PartFilter {
  std::string case_filter;
  std::string where;
};

/// For `Filtering::by_running`.
PartFilter filter_for_part(const Assembly& assembly, const Request& request);

}  // namespace assay::dotnet
