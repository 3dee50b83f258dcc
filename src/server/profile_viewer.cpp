#include "server/profile_viewer.hpp"

#include "base/net/socket.hpp"
#include "base/text/regex.hpp"

namespace assay::server {

Task<> ProfileViewer::follow(std::shared_ptr<Serving> serving) {
  co_await serving->process->wait();
  co_await serving->process->finish();
  serving->address.clear();
  serving->known.open();
}

Task<Result<std::string>> ProfileViewer::open(Profile profile, Cancellation& cancellation) {
  if (const auto earlier = m_serving.lock()) {
    earlier->process->stop();
  }
  const auto serving = std::make_shared<Serving>();
  const auto take = [own = serving.get()](std::string_view bytes) {
    static const Regex address(R"((http://127\.0\.0\.1:\d+)\s)");
    if (const auto found =
            own->known.is_open() ? std::nullopt : address.find(own->printed += bytes)) {
      own->address = found->at(1);
      own->known.open();
    }
  };
  auto process =
      m_is_closed ? fail("the folder is closed") : Process::start(profile.viewer, {take});
  if (!process) {
    co_return fail(process.error());
  }
  serving->process = std::move(*process);
  m_serving = serving;
  m_following.start(follow(serving));
  const Cancellation::Watch watch(cancellation, [&] { serving->process->stop(); });
  co_await serving->known.wait();
  // It prints its address before it listens there.
  const int port = parse_int(serving->address.substr(serving->address.rfind(':') + 1)).value_or(0);
  while (!serving->address.empty() && !is_port_served(port)) {
    co_await delay(std::chrono::milliseconds(5));
  }
  if (serving->address.empty()) {
    co_return fail("the viewer of {} did not start: {}", profile.file, trim(serving->printed));
  }
  co_return serving->address + profile.page;
}

Task<> ProfileViewer::close() {
  m_is_closed = true;
  if (const auto serving = m_serving.lock()) {
    serving->process->stop();
  }
  co_await m_following.join();
}

}  // namespace assay::server
