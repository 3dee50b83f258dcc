#pragma once

#include "server/folder.hpp"

namespace assay::server {

/// Runs what each change affects, as `assay/watch` does, until `stop` is requested.
Task<> watch_folder(Client& client, Folder& folder, RunOrder order, bool awaits_change,
                    Cancellation& stop);

}  // namespace assay::server
