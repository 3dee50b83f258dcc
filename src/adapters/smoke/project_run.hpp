#pragma once

#include "adapters/job.hpp"

namespace assay::smoke {

Task<> run_project(Host& host, Job& job);

}  // namespace assay::smoke
