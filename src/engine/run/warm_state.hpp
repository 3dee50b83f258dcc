#pragma once

#include <map>
#include <string>

#include "sessions/session_pool.hpp"

namespace assay {

/// What outlasts a run for as long as the process that asked for it lives.
struct WarmState {
  explicit WarmState(bool stays_warm) : sessions(stays_warm) {}

  SessionPool sessions;
  /// The last answer to each cached query, with the hash of what it depends on.
  std::map<std::string, std::pair<Hash, Captured>> answers;
};

}  // namespace assay
