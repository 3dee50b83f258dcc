#include "base/terminal/standard_input.hpp"

#include <unistd.h>
#include <array>
#include <cerrno>

#include "base/async/uv_handle.hpp"

namespace assay {

StandardInput::StandardInput(ByteSink on_bytes, std::function<void()> on_end)
    : m_on_bytes(std::move(on_bytes)), m_on_end(std::move(on_end)), m_poll(new uv_poll_t) {
  if (uv_poll_init(main_loop(), m_poll, STDIN_FILENO) != 0) {
    delete std::exchange(m_poll, nullptr);
    m_ticker.emplace(Duration(), [this] { read_once(); });
    return;
  }
  m_poll->data = this;
  uv_poll_start(m_poll, UV_READABLE, [](uv_poll_t* poll, int status, int) {
    auto& self = *static_cast<StandardInput*>(poll->data);
    status == 0 ? self.read_once() : self.stop();
  });
}

StandardInput::~StandardInput() {
  if (m_poll != nullptr) {
    close_and_delete(m_poll);
  }
}

void StandardInput::read_once() {
  std::array<char, std::size_t{64} << 10> bytes;
  const ssize_t size = m_on_end ? read(STDIN_FILENO, bytes.data(), bytes.size()) : 0;
  if (size > 0) {
    m_on_bytes({bytes.data(), static_cast<std::size_t>(size)});
  } else if (size == 0 || (errno != EAGAIN && errno != EINTR)) {
    stop();
  }
}

void StandardInput::stop() {
  if (m_poll != nullptr) {
    uv_poll_stop(m_poll);
  }
  if (m_on_end) {
    std::exchange(m_on_end, nullptr)();
  }
}

}  // namespace assay
