#pragma once

#include <memory>

#include "base/process/process.hpp"
#include "model/bench/measurement.hpp"

namespace assay::server {

/// Serves one profile at a time, until the next or until it is closed.
class ProfileViewer {
 public:
  /// Gives the address of its page.
  Task<Result<std::string>> open(Profile profile, Cancellation& cancellation);
  /// To be awaited before it goes.
  Task<> close();

 private:
  struct Serving {
    std::unique_ptr<Process> process;
    std::string printed;
    std::string address;
    /// It has printed its address, or has ended.
    Latch known;
  };

  static Task<> follow(std::shared_ptr<Serving> serving);

  std::weak_ptr<Serving> m_serving;
  bool m_is_closed = false;
  TaskGroup m_following;
};

}  // namespace assay::server
