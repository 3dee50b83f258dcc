// Coroutines for the one event loop.
//
// GCC 12 destroys some temporaries twice when they are built inside a `co_await` expression
// (braced aggregates, and lambdas with owning captures). It also builds those of an operand that
// `&&`, `||` or `?:` should skip. Name such an argument first.
#pragma once

#include <coroutine>
#include <exception>
#include <optional>
#include <type_traits>
#include <utility>

namespace assay {

namespace detail {

template <class T>
struct TaskValue {
  void return_value(T result) { value.emplace(std::move(result)); }
  // NOLINTNEXTLINE(bugprone-unchecked-optional-access): a finished coroutine has returned.
  T take() { return std::move(*value); }

  std::optional<T> value;
};

template <>
struct TaskValue<void> {
  void return_void() {}
  void take() {}
};

}  // namespace detail

/// Work that starts when it is awaited. References passed to it must outlive it.
template <class T = void>
class [[nodiscard]] Task {
 public:
  // NOLINTNEXTLINE(readability-identifier-naming): the language asks for this name.
  struct promise_type : detail::TaskValue<T> {
    struct Continue : std::suspend_always {
      void await_suspend(std::coroutine_handle<promise_type> self) noexcept {
        if (const auto caller = self.promise().caller) {
          caller.resume();
        }
      }
    };

    Task get_return_object() { return Task(Handle::from_promise(*this)); }
    std::suspend_always initial_suspend() { return {}; }
    Continue final_suspend() noexcept { return {}; }
    void unhandled_exception() { std::terminate(); }

    std::coroutine_handle<> caller;
  };

  Task(Task&& other) noexcept : m_handle(std::exchange(other.m_handle, nullptr)) {}
  Task& operator=(Task&&) = delete;
  ~Task() {
    if (m_handle) {
      m_handle.destroy();
    }
  }

  [[nodiscard]] bool await_ready() const { return false; }
  /// A task that ends without waiting returns straight here, so a long loop of such tasks
  /// does not grow the stack.
  bool await_suspend(std::coroutine_handle<> caller) {
    m_handle.resume();
    m_handle.promise().caller = caller;
    return !m_handle.done();
  }
  T await_resume() { return m_handle.promise().take(); }

 private:
  using Handle = std::coroutine_handle<promise_type>;

  explicit Task(Handle handle) : m_handle(handle) {}

  Handle m_handle;
};

/// For a caller that cannot await.
template <class T>
Task<> await_into(Task<T> task, T& result) {
  result = co_await task;
}

}  // namespace assay
