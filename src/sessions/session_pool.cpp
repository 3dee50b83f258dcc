#include "sessions/session_pool.hpp"

namespace assay {

Task<Result<std::shared_ptr<Session>>> SessionPool::acquire(Recipe recipe, const User& user) {
  const SessionRecipe::Keys& keys = recipe->keys;
  if (auto idle = m_idle.extract(keys.name)) {
    Kept& kept = idle.mapped();
    if (kept.session->is_alive() && kept.keys.setup == keys.setup && kept.keys.code == keys.code) {
      kept.session->callbacks = user.callbacks;
      co_return kept.session;
    }
    discard(std::move(kept));
  }
  if (auto spare = m_spares.extract(keys.name)) {
    const Kept& kept = spare.mapped();
    if (kept.keys.setup == keys.setup) {
      if (const Result<> ready = co_await prepare(*recipe, kept, user); ready) {
        co_return kept.session;
      }
    }
    discard(kept);
  }
  const auto session = Session::open(recipe->environment);
  if (!session) {
    co_return fail(session.error());
  }
  const Kept fresh{*session, keys};
  if (const Result<> ready = co_await prepare(*recipe, fresh, user); !ready) {
    discard(fresh);
    co_return fail(ready.error());
  }
  co_return *session;
}

Task<Result<>> SessionPool::prepare(const SessionRecipe& recipe, Kept kept, const User& user) {
  Session& session = *kept.session;
  session.callbacks = user.callbacks;
  const Ticker patience(std::chrono::milliseconds(20), [&] {
    if (user.has_given_up()) {
      session.stop("the run was stopped");
    }
  });
  if (kept.launched) {
    co_await kept.launched->wait();
  } else if (Result<> launched = co_await recipe.launch(session); !launched) {
    co_return launched;
  }
  co_return co_await recipe.wake(session, kept.keys.code != recipe.keys.code);
}

Task<Strings> SessionPool::release(const SessionRecipe& recipe, std::shared_ptr<Session> session) {
  session->callbacks = {};
  if (!recipe.keys.lasts || !session->is_alive()) {
    co_return co_await session->close();
  }
  discard(std::exchange(m_idle[recipe.keys.name], {std::move(session), recipe.keys}));
  co_return Strings();
}

Task<> SessionPool::release_unused(Recipe recipe) {
  const std::string& name = recipe->keys.name;
  if (m_stays_warm && recipe->keys.ends_with_its_tests && m_idle.contains(name)) {
    discard(std::move(m_idle.extract(name).mapped()));
  }
  if (!m_stays_warm) {
    if (auto idle = m_idle.extract(name)) {
      co_await close(std::move(idle.mapped()));
    }
  } else if ((recipe->keys.needs_spare ||
              (recipe->keys.code != k_no_hash && m_idle.contains(name))) &&
             !m_spares.contains(name)) {
    if (const auto session = Session::open(recipe->environment)) {
      const Kept& spare = m_spares[name] = {*session, recipe->keys, std::make_shared<Latch>()};
      m_background.start(launch_spare(recipe, spare));
    }
  }
}

/// A spare that fails is found out when it is woken, and a new launch then tells the user why.
Task<> SessionPool::launch_spare(Recipe recipe, Kept spare) {
  if (const Result<> launched = co_await recipe->launch(*spare.session); !launched) {
    spare.session->stop(launched.error().message);
  }
  spare.launched->open();
}

Task<> SessionPool::close(Kept kept) {
  kept.session->callbacks = {};
  if (kept.launched) {
    kept.session->stop("it is not needed");
    co_await kept.launched->wait();
  }
  co_await kept.session->close();
}

void SessionPool::discard(Kept kept) {
  if (kept.session) {
    m_background.start(close(std::move(kept)));
  }
}

bool SessionPool::expire(Duration idle) {
  const auto is_old = [&](const Kept& kept) { return Clock::now() - kept.since >= idle; };
  for (auto* group : {&m_idle, &m_spares}) {
    std::erase_if(*group, [&](const auto& entry) {
      const bool goes = is_old(entry.second) && (group == &m_idle || !m_idle.contains(entry.first));
      if (goes) {
        discard(entry.second);
      }
      return goes;
    });
  }
  return !m_idle.empty() || !m_spares.empty();
}

Task<> SessionPool::close_all() {
  for (auto* group : {&m_idle, &m_spares}) {
    for (auto& [name, kept] : std::exchange(*group, {})) {
      discard(std::move(kept));
    }
  }
  co_await settle();
}

}  // namespace assay
