// The process's one event loop. All of this is for the main thread.
#pragma once

#include <coroutine>
#include <functional>
#include <vector>

#include "base/async/task.hpp"
#include "base/time.hpp"

struct uv_timer_s;
struct uv_signal_s;

namespace assay {

/// Runs the loop until `task` ends.
void run_loop(Task<> task);
/// Calls `work` from the loop, after the current callback has returned.
void post(std::function<void()> work);
/// Calls `work` on another thread, for what would block the loop.
Task<> offload(std::function<void()> work);
Task<> delay(Duration duration);

/// Something that happens once. Any number of coroutines can await it, before or after.
class Latch {
 public:
  void open();
  [[nodiscard]] bool is_open() const { return m_open; }
  Task<> wait();

 private:
  bool m_open = false;
  std::vector<std::coroutine_handle<>> m_waiting;
};

/// Something that happens again and again. It wakes only those who are waiting at the time.
class Signal {
 public:
  void raise() { std::exchange(m_next, {}).open(); }
  Task<> wait() { return m_next.wait(); }

 private:
  Latch m_next;
};

/// Tasks that run side by side. Await `join` before the group goes out of scope.
class TaskGroup {
 public:
  void start(Task<> task);
  Task<> join();

 private:
  int m_running = 0;
  Signal m_idle;
};

/// A request to stop some work, which can come before or during it.
class Cancellation {
 public:
  /// Calls a function upon the request, for as long as it lives.
  class Watch {
   public:
    Watch(Cancellation& watched, std::function<void()> on_request);
    Watch(const Watch&) = delete;
    Watch& operator=(const Watch&) = delete;
    ~Watch() { m_watched.m_on_request = nullptr; }

   private:
    Cancellation& m_watched;
  };

  void request();
  [[nodiscard]] bool is_requested() const { return m_requested; }

 private:
  bool m_requested = false;
  std::function<void()> m_on_request;
};

/// Calls a function at an interval for as long as it lives.
class Ticker {
 public:
  Ticker(Duration interval, std::function<void()> on_tick);
  Ticker(const Ticker&) = delete;
  Ticker& operator=(const Ticker&) = delete;
  ~Ticker();

 private:
  std::function<void()> m_on_tick;
  uv_timer_s* m_timer;
};

/// While it lives, Ctrl-C and requests to terminate call a function instead of ending the process.
class InterruptWatch {
 public:
  explicit InterruptWatch(std::function<void()> on_interrupt);
  InterruptWatch(const InterruptWatch&) = delete;
  InterruptWatch& operator=(const InterruptWatch&) = delete;
  ~InterruptWatch();

 private:
  std::function<void()> m_on_interrupt;
  std::vector<uv_signal_s*> m_signals;
};

}  // namespace assay
