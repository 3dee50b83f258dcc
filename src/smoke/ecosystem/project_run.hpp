#pragma once

#include "interfaces/job.hpp"

namespace assay::smoke {

Task<> run_project(RunServices& services, ProjectContext& context);

}  // namespace assay::smoke
