#pragma once

#include <functional>
#include <optional>

#include "base/async/loop.hpp"
#include "base/process/command.hpp"

struct uv_poll_s;

namespace assay {

/// Delivers standard input from the loop, for as long as it lives.
class StandardInput {
 public:
  StandardInput(ByteSink on_bytes, std::function<void()> on_end);
  StandardInput(const StandardInput&) = delete;
  StandardInput& operator=(const StandardInput&) = delete;
  ~StandardInput();

 private:
  void read_once();
  void stop();

  ByteSink m_on_bytes;
  std::function<void()> m_on_end;
  uv_poll_s* m_poll;
  /// For a file, which cannot be polled and is always ready.
  std::optional<Ticker> m_ticker;
};

}  // namespace assay
