#pragma once

#include "interfaces/capabilities/source_editor.hpp"

namespace assay::go {

/// A marker is a prefix of a name, so setting one is a renaming.
Result<Edits> rename_for_marker(const MarkOrder& order);

}  // namespace assay::go
