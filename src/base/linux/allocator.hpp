#pragma once

namespace assay {

/// Keeps a few megabytes of freed memory at hand. Otherwise work that is repeated, as for each
/// keystroke, gives its pages back to the system and faults them in again every time.
void keep_freed_memory();

}  // namespace assay
