#include "cli/host_lender.hpp"

#include "engine/affected/input_hasher.hpp"
#include "sessions/session_pool.hpp"
#include "vscode/extension_host.hpp"

namespace assay {
namespace {

class Lender {
 public:
  explicit Lender(Descriptor socket)
      : m_client(std::move(socket), {[this](std::string_view line) {
                                       m_requests.put(Json::parse(line).value_or(Json()));
                                     },
                                     [this] { end(); }}) {}

  void end() {
    m_is_ending = true;
    m_requests.close();
  }

  Task<> serve() {
    for (;;) {
      const std::optional<Json> request = co_await m_requests.take();
      const Json asked = request.value_or(Json());
      const std::string type = asked["type"].text();
      const bool stays_warm = type == "release" && asked["staysWarm"].is_true();
      co_await take_back(stays_warm);
      if (!request || m_is_ending) {
        break;
      }
      if (type == "borrow") {
        if (const Result<> lent = co_await lend(asked); !lent) {
          tell("refused", lent.error().message);
        }
      }
    }
    co_await m_sessions.close_all();
  }

 private:
  void tell(std::string_view type, std::string_view message) {
    m_client.send(JsonObject().text("type", type).text("message", message).json());
  }

  void offer(const Json& configuration) {
    m_client.send(
        JsonObject().text("type", "debuggable").raw("configuration", configuration.dump()).json());
  }

  Task<Result<>> lend(const Json& request) {
    auto options = vscode::read_host_options(request["host"], m_environment);
    if (!options) {
      co_return fail(options.error());
    }
    options->needs_main = false;
    co_await offload([&] {
      m_inputs = InputHasher(options->folder, "")
                     .fingerprint(vscode::inputs_of(*options), WallClock::now(), m_inputs);
    });
    const auto recipe = vscode::extension_host("vitest", *options, m_inputs, m_environment);
    if (!recipe) {
      co_return fail(recipe.error());
    }
    const SessionPool::User user{
        {std::bind_front(&Lender::tell, this, "notice"),
         std::bind_front(&Lender::tell, this, "warning"), std::bind_front(&Lender::offer, this)},
        [this] { return m_is_ending; }};
    const auto session = co_await m_sessions.acquire(*recipe, user);
    if (!session) {
      co_return fail(session.error());
    }
    m_recipe = *recipe;
    m_session = *session;
    const EditorVersion host = m_session->host.value_or(EditorVersion());
    m_session->send(Session::k_main_peer,
                    JsonObject().text("type", "lend").raw("guest", request["guest"].dump()));
    const std::optional<Json> lending = co_await m_session->await_event("lending");
    if (!lending || (*lending)["problem"].exists()) {
      co_return fail("the Extension Host could not load Vitest's worker: {}",
                     lending ? (*lending)["problem"].text() : m_recipe->explain_end(*m_session));
    }
    m_client.send(JsonObject()
                      .text("type", "lent")
                      .text("socket", (*lending)["socket"].text())
                      .text("name", host.name)
                      .text("version", host.version)
                      .text("backEnd", host.back_end)
                      .text("asked", host.asked)
                      .json());
    m_watcher.start(watch(m_session));
    co_return Result<>();
  }

  /// Until the bridge confirms that the loan is over, or the host ends.
  Task<> watch(std::shared_ptr<Session> session) {
    const std::optional<Json> returned = co_await session->await_event("returned");
    if (!returned) {
      tell("died", fmt::format("{}\n{}", m_recipe->explain_end(*session),
                               vscode::facts_for_report(*session)));
    } else if (!(*returned)["sound"].is_true()) {
      session->stop("it was given back in the middle of a test");
    }
  }

  Task<> take_back(bool stays_warm) {
    if (!m_session) {
      co_return;
    }
    m_session->send(Session::k_main_peer, JsonObject().text("type", "return"));
    m_session->limit(std::chrono::seconds(2), "it does not answer");
    co_await m_watcher.join();
    m_session->limit({}, "");
    co_await m_sessions.release(*m_recipe, std::move(m_session));
    if (stays_warm) {
      co_await m_sessions.release_unused(m_recipe);
    }
  }

  Environment m_environment = own_environment();
  Mailbox<Json> m_requests;
  bool m_is_ending = false;
  Connection m_client;
  SessionPool m_sessions{true};
  InputRecord m_inputs;
  SessionPool::Recipe m_recipe;
  std::shared_ptr<Session> m_session;
  TaskGroup m_watcher;
};

}  // namespace

Task<> lend_hosts(Descriptor socket, Cancellation& cancellation) {
  Lender lender(std::move(socket));
  const Cancellation::Watch watch(cancellation, [&] { lender.end(); });
  co_await lender.serve();
}

}  // namespace assay
