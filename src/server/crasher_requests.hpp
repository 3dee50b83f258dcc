#pragma once

#include "server/requests.hpp"

namespace assay::server {

/// `assay/triage` and `assay/promote`. `params` selects, as for a run.
Task<Reply> serve_triage(const Request& request, Folder& folder, Json params);
Task<Reply> serve_promotion(const Request& request, Folder& folder, Json params);

}  // namespace assay::server
