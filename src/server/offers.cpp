#include "server/offers.hpp"

#include "base/process/process.hpp"
#include "base/text/excerpt.hpp"

namespace assay::server {

void Offers::make(const SuggestedFix& offer) {
  if (m_open.try_emplace(offer.message).second) {
    m_following.start(follow(offer));
  }
}

Task<> Offers::follow(SuggestedFix offer) {
  Cancellation& cancellation = m_open.at(offer.message);
  const bool is_taken = co_await m_client.ask(offer.is_hint ? Severity::info : Severity::warning,
                                              offer.message, offer.action, cancellation);
  if (is_taken) {
    co_await carry_out(offer, cancellation);
  }
  m_open.erase(offer.message);
}

Task<> Offers::carry_out(const SuggestedFix& offer, Cancellation& cancellation) {
  Excerpt output(k_max_message);
  const auto process = Process::start(
      offer.command, {.output = [&](std::string_view bytes) { output.append(bytes); }});
  Result<Exit> exit = process ? Result<Exit>() : fail(process.error());
  if (process) {
    const Cancellation::Watch watch(cancellation, [&] { (*process)->stop(); });
    exit = co_await (*process)->wait();
    co_await (*process)->finish();
  }
  if (exit && exit->ok()) {
    m_client.show(Severity::info, fmt::format("{}: done", offer.action));
  } else {
    m_client.show(Severity::error,
                  fmt::format("{} failed: {}", offer.action,
                              exit ? std::string(trim(output.text())) : exit.error().message));
  }
}

Task<> Offers::close() {
  for (auto& [message, cancellation] : m_open) {
    cancellation.request();
  }
  co_await m_following.join();
}

}  // namespace assay::server
