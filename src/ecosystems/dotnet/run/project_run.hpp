#pragma once

#include <vector>

#include "interfaces/job.hpp"

namespace assay::dotnet {

Task<> run_projects(RunServices& services, std::vector<ProjectContext*> contexts);

}  // namespace assay::dotnet
