// Ctrl-Z. Children are in sessions of their own, which the terminal's signal does not reach, so
// assay stops them itself. Time stands still meanwhile, for timers and for `active_now`.
#pragma once

#include <functional>
#include <shared_mutex>

#include "base/time.hpp"

namespace assay {

/// Stops this process as Ctrl-Z would, and returns once it is continued. For the main thread.
void suspend();

/// As `Clock::now`, without the time spent suspended.
Clock::time_point active_now();
/// All the time spent suspended so far.
Duration time_suspended();
/// Whether the last suspension ended less than `span` ago.
bool was_suspended_within(Duration span);
/// What is left without the suspensions of a span that has just ended, if another program timed it.
Duration without_suspensions(Duration span);

/// Delays a suspension for as long as it lives, so that other processes do not wait for a stopped
/// one. For any thread.
std::shared_lock<std::shared_mutex> hold_off_suspension();

/// While it lives, one function is called before each suspension and the other after it.
class SuspensionWatch {
 public:
  SuspensionWatch(std::function<void()> before, std::function<void()> after);
  SuspensionWatch(const SuspensionWatch&) = delete;
  SuspensionWatch& operator=(const SuspensionWatch&) = delete;
  ~SuspensionWatch();

 private:
  friend void suspend();

  std::function<void()> m_before;
  std::function<void()> m_after;
};

}  // namespace assay
