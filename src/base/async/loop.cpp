#include "base/async/loop.hpp"

#include <algorithm>
#include <cassert>
#include <csignal>
#include <memory>

#include "base/async/uv_handle.hpp"
#include "base/fs/descriptor_limit.hpp"
#include "base/process/abrupt_end.hpp"
#include "base/process/reaper_link.hpp"
#include "base/process/suspension.hpp"
#include "base/terminal/foreground.hpp"

namespace assay {
namespace {

/// For libuv, a run's locks and its first processes.
constexpr int k_least_descriptors = 32;
/// After a second Ctrl-C, the time in which the store and the reports can still be completed.
constexpr Duration k_last_moment = std::chrono::seconds(1);

/// A coroutine that starts at once and frees itself.
struct Detached {
  // NOLINTNEXTLINE(readability-identifier-naming): the language asks for this name.
  struct promise_type {
    Detached get_return_object() { return {}; }
    std::suspend_never initial_suspend() { return {}; }
    std::suspend_never final_suspend() noexcept { return {}; }
    void return_void() {}
    void unhandled_exception() { std::terminate(); }
  };
};

Detached detach(Task<> task, std::function<void()> on_end) {
  co_await task;
  on_end();
}

struct Posted {
  Posted() {
    uv_idle_init(main_loop(), &idle);
    idle.data = this;
  }

  uv_idle_t idle{};
  std::vector<std::function<void()>> work;
};

/// nohup, for one, asks for a signal to be ignored.
bool is_ignored(int signal) {
  struct sigaction inherited{};
  return sigaction(signal, nullptr, &inherited) == 0 && inherited.sa_handler == SIG_IGN;
}

/// Each timer has as long to go after the suspension as it had before.
void suspend_with_timers() {
  using Timers = std::vector<std::pair<uv_timer_t*, std::uint64_t>>;
  const auto note = [](uv_handle_t* handle, void* timers) {
    if (handle->type == UV_TIMER && uv_is_active(handle) != 0) {
      auto* timer = reinterpret_cast<uv_timer_t*>(handle);
      static_cast<Timers*>(timers)->emplace_back(timer, uv_timer_get_due_in(timer));
    }
  };
  Timers timers;
  uv_walk(main_loop(), note, &timers);
  suspend();
  uv_update_time(main_loop());
  for (const auto& [timer, left] : timers) {
    const std::uint64_t interval = uv_timer_get_repeat(timer);
    uv_timer_set_repeat(timer, std::max<std::uint64_t>(left, 1));
    uv_timer_again(timer);
    uv_timer_set_repeat(timer, interval);
  }
}

using SignalHandle = std::unique_ptr<uv_signal_t, void (*)(uv_signal_t*)>;

SignalHandle watch_for_suspension() {
  SignalHandle watch(new uv_signal_t, close_and_delete);
  uv_signal_init(main_loop(), watch.get());
  uv_unref(reinterpret_cast<uv_handle_t*>(watch.get()));
  if (!is_ignored(SIGTSTP)) {
    uv_signal_start(watch.get(), [](uv_signal_t*, int) { suspend_with_timers(); }, SIGTSTP);
  }
  return watch;
}

/// The second Ctrl-C gives children no time to tidy up, and waits for nothing that hangs.
void count_interrupt() {
  static int interrupts = 0;
  if (++interrupts == 2) {
    ReaperLink::kill_all();
    end_interrupted_after(k_last_moment);
  }
}

}  // namespace

uv_loop_t* main_loop() {
  static uv_loop_t* const loop = [] {
    require_spare_descriptors(k_least_descriptors);
    return uv_default_loop();
  }();
  return loop;
}

void run_loop(Task<> task) {
  const SignalHandle suspensions = watch_for_suspension();
  bool ended = false;
  post([&] {
    detach(std::move(task), [&] {
      ended = true;
      uv_stop(main_loop());
    });
  });
  uv_run(main_loop(), UV_RUN_DEFAULT);
  assert(ended && "the task waits for something that nothing can bring about");
}

void post(std::function<void()> work) {
  static Posted posted;
  posted.work.push_back(std::move(work));
  uv_idle_start(&posted.idle, [](uv_idle_t* idle) {
    uv_idle_stop(idle);
    for (const auto& next : std::exchange(static_cast<Posted*>(idle->data)->work, {})) {
      next();
    }
  });
}

Task<> offload(std::function<void()> work) {
  struct Request {
    std::function<void()> work;
    Latch done;
    uv_work_t handle{};
  };
  Request request{.work = std::move(work)};
  request.handle.data = &request;
  uv_queue_work(
      main_loop(), &request.handle,
      [](uv_work_t* handle) { static_cast<Request*>(handle->data)->work(); },
      [](uv_work_t* handle, int) { static_cast<Request*>(handle->data)->done.open(); });
  co_await request.done.wait();
}

Task<> delay(Duration duration) {
  Latch elapsed;
  const Ticker ticker(duration, [&] { elapsed.open(); });
  co_await elapsed.wait();
}

void Latch::open() {
  m_open = true;
  // Resuming later lets a waiter destroy whatever opened the latch.
  for (const auto waiter : std::exchange(m_waiting, {})) {
    post([waiter] { waiter.resume(); });
  }
}

Task<> Latch::wait() {
  struct Enqueue : std::suspend_always {
    void await_suspend(std::coroutine_handle<> waiter) const { latch->m_waiting.push_back(waiter); }
    Latch* latch;
  };
  if (!m_open) {
    const Enqueue enqueue{{}, this};
    co_await enqueue;
  }
}

void TaskGroup::start(Task<> task) {
  ++m_running;
  detach(std::move(task), [this] {
    if (--m_running == 0) {
      m_idle.raise();
    }
  });
}

Task<> TaskGroup::join() {
  while (m_running > 0) {
    co_await m_idle.wait();
  }
}

Cancellation::Watch::Watch(Cancellation& watched, std::function<void()> on_request)
    : m_watched(watched) {
  watched.m_on_request = std::move(on_request);
  if (watched.m_requested) {
    watched.m_on_request();
  }
}

void Cancellation::request() {
  m_requested = true;
  if (m_on_request) {
    m_on_request();
  }
}

Ticker::Ticker(Duration interval, std::function<void()> on_tick)
    : m_on_tick(std::move(on_tick)), m_timer(new uv_timer_t) {
  const auto ms = static_cast<std::uint64_t>(std::max(1.0, in_milliseconds(interval)));
  uv_timer_init(main_loop(), m_timer);
  m_timer->data = this;
  uv_timer_start(
      m_timer, [](uv_timer_t* timer) { static_cast<Ticker*>(timer->data)->m_on_tick(); }, ms, ms);
}

Ticker::~Ticker() {
  close_and_delete(m_timer);
}

InterruptWatch::InterruptWatch(std::function<void()> on_interrupt)
    : m_on_interrupt(std::move(on_interrupt)) {
  for (const int number : {SIGINT, SIGTERM, SIGHUP}) {
    if (number == SIGHUP && is_ignored(number)) {
      continue;
    }
    uv_signal_t* watch = m_signals.emplace_back(new uv_signal_t);
    uv_signal_init(main_loop(), watch);
    watch->data = this;
    uv_signal_start(
        watch,
        [](uv_signal_t* raised, int signal) {
          if (signal == SIGINT) {
            if (has_foreground_program()) {
              return;
            }
            count_interrupt();
          }
          static_cast<InterruptWatch*>(raised->data)->m_on_interrupt();
        },
        number);
  }
}

InterruptWatch::~InterruptWatch() {
  for (uv_signal_t* watch : m_signals) {
    close_and_delete(watch);
  }
}

}  // namespace assay
