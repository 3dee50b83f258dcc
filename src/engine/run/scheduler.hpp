#pragma once

#include <functional>
#include <map>
#include <set>
#include <string>
#include <tuple>

#include "base/async/loop.hpp"
#include "interfaces/services.hpp"

namespace assay {

/// How likely work is to fail. People want to hear of a failure first.
enum class Risk : std::uint8_t { failed_last_time, edited, usual };

struct Claim {
  Duration expected{};
  /// More than there are means all of them.
  int slots = 1;
  Strings locks;
  std::size_t rank = 0;
  Risk risk = Risk::usual;
  /// Asked when all else is free. False keeps the claim waiting.
  std::function<bool()> take_rest;
};

/// Hands out a fixed number of slots: to the lowest rank first, then to the work likeliest to fail,
/// and then to the longest.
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
  std::multimap<std::tuple<std::size_t, Risk, Duration>, Request> m_waiting;
  bool m_grant_is_posted = false;
};

}  // namespace assay
