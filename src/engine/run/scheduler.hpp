#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>

#include "base/async/loop.hpp"
#include "interfaces/services.hpp"

namespace assay {

struct Claim {
  Duration expected{};
  /// More than there are means all of them.
  int slots = 1;
  Strings locks;
};

/// Hands out a fixed number of slots, longest expected work first.
class Scheduler {
 public:
  explicit Scheduler(int slots) : m_slots(slots), m_free(slots) {}

  Task<Lease> reserve(Claim claim);

 private:
  struct Request {
    const Claim* claim;
    Latch* granted;
  };

  void grant_soon();
  void grant();

  int m_slots;
  int m_free;
  std::set<std::string> m_locked;
  std::multimap<Duration, Request, std::greater<>> m_waiting;
  bool m_grant_is_posted = false;
};

}  // namespace assay
