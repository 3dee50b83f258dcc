// Running out of file descriptors. A file that cannot be opened for that reason must never pass for
// an empty or a missing one, as tests would silently vanish. So whatever holds descriptors for long
// leaves some spare, and if those run out too, the process ends with an error.
#pragma once

namespace assay {

/// Whether `count` more can be held, beside those that are kept for reading files.
bool has_spare_descriptors(int count);
/// Ends the process unless they can. For libraries, which abort or give no cause.
void require_spare_descriptors(int count);

/// Decides whether to repeat a call that has failed with `errno`.
class DescriptorWait {
 public:
  /// False for any other failure. Otherwise it gives other threads a moment to close their files,
  /// and ends the process if that has not helped for a second.
  bool should_retry();

 private:
  int m_tries = 0;
};

}  // namespace assay
