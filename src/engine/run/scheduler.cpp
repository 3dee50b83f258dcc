#include "engine/run/scheduler.hpp"

#include <algorithm>

namespace assay {

Task<Lease> Scheduler::reserve(Claim claim) {
  claim.slots = std::clamp(claim.slots, 1, m_slots);
  Latch granted;
  m_waiting.emplace(std::tuple(claim.rank, claim.risk, -claim.expected), Request{&claim, &granted});
  grant_soon();
  co_await granted.wait();
  co_return Lease(nullptr, [this, claim](void*) {
    m_free += claim.slots;
    for (const std::string& lock : claim.locks) {
      m_locked.erase(lock);
    }
    grant_soon();
  });
}

/// Waiting for the loop to turn lets claims that are made together compete.
void Scheduler::grant_soon() {
  if (!m_waiting.empty() && !std::exchange(m_grant_is_posted, true)) {
    post([this] { grant(); });
  }
}

void Scheduler::grant() {
  m_grant_is_posted = false;
  for (auto next = m_waiting.begin(); next != m_waiting.end() && m_free > 0;) {
    const auto [claim, granted] = next->second;
    const auto is_locked = [&](const std::string& lock) { return m_locked.contains(lock); };
    if (claim->slots > m_free || std::ranges::any_of(claim->locks, is_locked) ||
        (claim->take_rest && !claim->take_rest())) {
      ++next;
      continue;
    }
    m_free -= claim->slots;
    m_locked.insert(claim->locks.begin(), claim->locks.end());
    granted->open();
    next = m_waiting.erase(next);
  }
}

}  // namespace assay
