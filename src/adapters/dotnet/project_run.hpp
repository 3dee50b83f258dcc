#pragma once

#include <vector>

#include "adapters/job.hpp"

namespace assay::dotnet {

Task<> run_projects(Host& host, std::vector<Job*> jobs);

}  // namespace assay::dotnet
