#pragma once

#include <deque>
#include <optional>
#include <utility>

#include "base/async/loop.hpp"

namespace assay {

/// Hands values from callbacks to one coroutine, in order.
template <class Value>
class Mailbox {
 public:
  void put(Value value) {
    m_values.push_back(std::move(value));
    m_changed.raise();
  }

  void close() {
    m_closed = true;
    m_changed.raise();
  }

  /// Gives nothing once it is closed and empty.
  Task<std::optional<Value>> take() {
    while (m_values.empty() && !m_closed) {
      co_await m_changed.wait();
    }
    std::optional<Value> value;
    if (!m_values.empty()) {
      value.emplace(std::move(m_values.front()));
      m_values.pop_front();
    }
    co_return value;
  }

 private:
  std::deque<Value> m_values;
  Signal m_changed;
  bool m_closed = false;
};

}  // namespace assay
