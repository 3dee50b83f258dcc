#include "sessions/session.hpp"

#include "base/fs/paths.hpp"
#include "base/process/process.hpp"

namespace assay {
namespace {

using namespace std::chrono_literals;

/// A socket's path holds 107 bytes, and VS Code names its own with 52.
constexpr std::size_t k_longest_parent = 36;
constexpr std::size_t k_log_limit = std::size_t{64} << 10;
constexpr std::size_t k_tail_lines = 20;
/// Time for an extension's `deactivate`, or a program's exit handlers.
constexpr Duration k_quit_grace = 5s;
/// Time for a process that has dropped its connection to tell how it ended.
constexpr Duration k_exit_grace = 300ms;

std::string parent_folder(const Environment& environment) {
  for (const std::string& folder :
       {value_of(environment, Session::k_folder_variable), temporary_folder(environment)}) {
    if (folder.size() <= k_longest_parent && is_folder(folder)) {
      return real_path(folder).value_or(folder);
    }
  }
  return temporary_folder({});
}

}  // namespace

Result<std::shared_ptr<Session>> Session::open(const Environment& environment) {
  const auto folder = make_unique_folder(join_path(parent_folder(environment), "assay-"));
  if (!folder) {
    return fail("{}: set TMPDIR to a folder that can be written", folder.error().message);
  }
  std::shared_ptr<Session> session(new Session(*folder));
  auto listener = Listener::open(join_path(*folder, "socket"),
                                 std::bind_front(&Session::accept, session.get()));
  if (!listener) {
    return fail(listener.error());
  }
  session->m_listener = std::move(*listener);
  return session;
}

Session::Session(std::string folder) : m_folder(std::move(folder)), m_leftovers{m_folder} {}

Session::~Session() {
  std::ranges::for_each(m_leftovers, remove_all);
}

Result<Process*> Session::start(Command command, OutputSinks sinks) {
  if (!m_ending.empty()) {
    return fail("{}", m_ending);
  }
  command.environment[std::string(k_socket_variable)] = join_path(m_folder, "socket");
  command.environment[std::string(k_folder_variable)] = m_folder;
  command.leftovers = m_leftovers;
  auto process = Process::start(command, std::move(sinks));
  if (!process) {
    return fail(process.error());
  }
  return m_processes.emplace_back(std::move(*process)).get();
}

Result<> Session::spawn(std::string name, Command command, Output output) {
  const auto last_words = std::make_shared<Excerpt>(k_log_limit);
  const auto take = [this, output, last_words](std::string_view bytes) {
    output == Output::last_words ? last_words->append(bytes) : take_output(bytes, output);
  };
  return start(std::move(command), {.output = take}).map([&](Process* process) {
    m_watchers.start(watch(*process, std::move(name), last_words));
  });
}

Task<> Session::watch(Process& process, std::string name, std::shared_ptr<Excerpt> last_words) {
  const Result<Exit> exit = co_await process.wait();
  m_log += m_ending.empty() ? last_words->text() : "";
  if (m_is_closing && m_ending.empty()) {
    const Strings strays = co_await process.finish();
    append(m_strays, strays);
  }
  if (exit && m_ending.empty()) {
    m_exit = *exit;
  }
  stop(exit ? fmt::format("{} {}", name, exit->describe()) : exit.error().message);
  co_await process.finish();
}

void Session::open_to_all() {
  m_has_main = false;
  m_arrivals = k_main_peer + 1;
}

Result<> Session::run(Command command) {
  const auto take = [this](std::string_view bytes) { take_output(bytes, Output::relayed); };
  return start(std::move(command), {.output = take}).map([this](Process* process) {
    m_watchers.start(relay_exit(*process));
  });
}

Task<> Session::relay_exit(Process& process) {
  const Result<Exit> exit = co_await process.wait();
  const Strings strays = co_await process.finish();
  if (!exit) {
    stop(exit.error().message);
  } else if (m_ending.empty()) {
    append(m_strays, strays);
    m_messages.put({.kind = Message::Kind::exit, .exit = *exit});
  }
}

Task<Captured> Session::capture(Command command) {
  Excerpt output;
  Excerpt errors;
  const auto process =
      start(std::move(command), {.output = [&](std::string_view bytes) { output.append(bytes); },
                                 .errors = [&](std::string_view bytes) { errors.append(bytes); }});
  if (!process) {
    co_return Captured{fail(process.error())};
  }
  Result<Exit> exit = co_await (*process)->wait();
  (*process)->stop();
  co_await (*process)->finish();
  co_return Captured{std::move(exit), output.text(), errors.text()};
}

void Session::take_output(std::string_view bytes, Output output) {
  if (output == Output::relayed) {
    m_messages.put({.kind = Message::Kind::output, .output = std::string(bytes)});
  }
  if (m_log.append(bytes).size() > 2 * k_log_limit) {
    m_log.erase(0, m_log.size() - k_log_limit);
  }
  m_changed.raise();
}

Task<std::optional<std::string>> Session::await_log(const Regex& pattern) {
  while (m_ending.empty()) {
    if (const auto match = pattern.find(m_log)) {
      co_return std::string(match->at(1));
    }
    co_await m_changed.wait();
  }
  co_return std::nullopt;
}

std::string Session::log_tail() const {
  const auto lines = split_lines(m_log);
  const std::string tail = join(
      {lines.end() - static_cast<int>(std::min(lines.size(), k_tail_lines)), lines.end()}, "\n");
  return m_secret.empty() ? tail : replace_all(tail, m_secret, "(token)");
}

Result<int> Session::listen(Framing framing, std::string farewell, int peers) {
  m_farewell = std::move(farewell);
  // Any user of the machine can reach a port, so it serves only those that are expected.
  auto listener = Listener::open_port([this, framing, peers](Descriptor socket) {
    if (m_arrivals < peers) {
      connect(std::move(socket), framing, &Session::take_as_it_is);
    }
  });
  if (!listener) {
    return fail(listener.error());
  }
  m_listener = std::move(*listener);
  return m_listener->port();
}

void Session::accept(Descriptor socket) {
  connect(std::move(socket), Framing::lines, &Session::take_event);
}

void Session::connect(Descriptor socket, Framing framing, void (Session::*take)(int, const Json&)) {
  const int peer = m_arrivals++;
  const auto on_message = [this, peer, take](std::string_view message) {
    (this->*take)(peer, Json::parse(message).value_or(Json()));
  };
  m_peers[peer] = std::make_unique<Connection>(
      std::move(socket), Connection::Handlers{on_message, [this, peer] { take_departure(peer); }},
      framing);
  m_changed.raise();
}

void Session::take_event(int peer, const Json& event) {
  const std::string type = event["type"].text();
  if (type == "notice" || type == "warning") {
    std::invoke(type == "notice" ? &Session::notify : &Session::warn, this,
                event["message"].text());
  } else if (type == "debuggable") {
    if (callbacks.debuggable) {
      callbacks.debuggable(event["configuration"]);
    }
  } else {
    take_as_it_is(peer, type.empty() ? Json() : event);
  }
}

void Session::take_as_it_is(int peer, const Json& event) {
  event.is_object() ? m_messages.put({.peer = peer, .event = event})
                    : stop("the test process sent something that is no message");
}

void Session::take_departure(int peer) {
  if (peer != k_main_peer) {
    m_messages.put({.kind = Message::Kind::departure, .peer = peer});
    post([connection = std::shared_ptr(std::move(m_peers.extract(peer).mapped()))] {});
    return;
  }
  m_main_has_left = true;
  m_main_left.open();
  if (!m_ending.empty()) {
    m_messages.close();
  } else if (!m_is_closing) {
    limit(k_exit_grace, "the test process closed its connection");
  }
}

Task<> Session::await_arrival(int peer) {
  while (m_arrivals <= peer && m_ending.empty()) {
    co_await m_changed.wait();
  }
}

Task<std::optional<Json>> Session::await_event(std::string_view type) {
  for (;;) {
    const std::optional<Message> message = co_await receive();
    if (!message) {
      co_return std::nullopt;
    }
    if (message->peer == k_main_peer && message->event["type"].text() == type) {
      co_return message->event;
    }
  }
}

void Session::send(int peer, const JsonObject& order) {
  if (const auto found = m_peers.find(peer); found != m_peers.end()) {
    found->second->send(order.json());
  }
}

void Session::limit(Duration duration, std::string why) {
  m_deadline.reset();
  if (duration != Duration::zero()) {
    m_deadline.emplace(duration, [this, why = std::move(why)] { stop(why); });
  }
}

void Session::stop(std::string why) {
  if (m_ending.empty()) {
    m_ending = std::move(why);
    for (const auto& process : m_processes) {
      process->stop();
    }
  }
  m_changed.raise();
  // A main peer's last words come before its departure.
  if (!m_has_main || m_main_has_left || m_arrivals == 0) {
    m_messages.close();
  }
}

Task<Strings> Session::close() {
  m_is_closing = true;
  const bool can_be_asked = m_has_main && m_arrivals > 0 && !m_farewell.empty();
  if (is_alive() && can_be_asked) {
    m_peers.at(k_main_peer)->send(m_farewell);
    limit(k_quit_grace, "it did not quit");
    co_await m_main_left.wait();
  }
  // An editor stays after its Extension Host has gone. A lone process is about to exit.
  host || !can_be_asked ? stop("it was closed") : limit(k_exit_grace, "it did not exit");
  co_await m_watchers.join();
  m_deadline.reset();
  m_listener.reset();
  m_peers.clear();
  co_await offload([this] { std::ranges::for_each(m_leftovers, remove_all); });
  co_return host ? Strings() : m_strays;
}

void Session::notify(std::string_view text) const {
  if (callbacks.notice) {
    callbacks.notice(text);
  }
}

void Session::warn(std::string_view text) const {
  if (callbacks.warning) {
    callbacks.warning(text);
  }
}

}  // namespace assay
