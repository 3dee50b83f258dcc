#include "base/process/suspension.hpp"

#include <algorithm>
#include <atomic>
#include <csignal>
#include <mutex>
#include <vector>

namespace assay {
namespace {

struct Suspensions {
  std::vector<const SuspensionWatch*> watches;
  std::vector<std::pair<Clock::time_point, Clock::time_point>> spans;
  std::atomic<Duration> total{};
  std::shared_mutex delays;
};

Suspensions& suspensions() {
  static Suspensions all;
  return all;
}

/// The system ignores this signal where no shell is left to continue the process.
void stop_self() {
  const std::lock_guard undelayed(suspensions().delays);
  const struct sigaction usual{};
  struct sigaction own{};
  sigaction(SIGTSTP, &usual, &own);
  static_cast<void>(raise(SIGTSTP));
  sigaction(SIGTSTP, &own, nullptr);
}

}  // namespace

void suspend() {
  Suspensions& all = suspensions();
  const auto start = Clock::now();
  for (const SuspensionWatch* watch : all.watches) {
    watch->m_before();
  }
  stop_self();
  const auto end = Clock::now();
  all.spans.emplace_back(start, end);
  all.total = all.total.load() + (end - start);
  for (const SuspensionWatch* watch : all.watches) {
    watch->m_after();
  }
}

Clock::time_point active_now() {
  return Clock::now() - time_suspended();
}

Duration time_suspended() {
  return suspensions().total;
}

bool was_suspended_within(Duration span) {
  const auto& spans = suspensions().spans;
  return !spans.empty() && Clock::now() - spans.back().second < span;
}

Duration without_suspensions(Duration span) {
  const auto since = Clock::now() - span;
  for (const auto& [start, end] : suspensions().spans) {
    span -= std::max(end, since) - std::max(start, since);
  }
  return span;
}

std::shared_lock<std::shared_mutex> hold_off_suspension() {
  return std::shared_lock(suspensions().delays);
}

SuspensionWatch::SuspensionWatch(std::function<void()> before, std::function<void()> after)
    : m_before(std::move(before)), m_after(std::move(after)) {
  suspensions().watches.push_back(this);
}

SuspensionWatch::~SuspensionWatch() {
  std::erase(suspensions().watches, this);
}

}  // namespace assay
