#pragma once

#include <functional>
#include <map>
#include <memory>
#include <optional>
#include <string>
#include <vector>

#include "base/async/mailbox.hpp"
#include "base/net/socket.hpp"
#include "base/process/command.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/json.hpp"
#include "base/text/json_object.hpp"
#include "base/text/regex.hpp"
#include "model/run/run_observer.hpp"

namespace assay {

class Process;

struct Message {
  enum class Kind : std::uint8_t {
    event,
    /// The peer has closed its connection.
    departure,
    /// From the standard streams of a process that was spawned with `Output::relayed`.
    output,
    /// A process that `Session::run` started has ended, with all that it left.
    exit,
  };

  Kind kind = Kind::event;
  /// The connection, counted from 0 in the order of arrival.
  int peer = 0;
  Json event;
  std::string output;
  Exit exit;
};

/// Processes that serve test runs, with a private folder and a socket on which they exchange
/// JSON Lines with assay, or a port for a protocol of their own. The first to connect is the main
/// peer. The session ends when that goes, or any of its processes does. Nothing of it outlives
/// assay, even after SIGKILL.
class Session {
 public:
  static constexpr int k_main_peer = 0;
  /// Tells the processes where to connect.
  static constexpr std::string_view k_socket_variable = "ASSAY_SOCKET";
  /// An assay that runs within a session keeps its own sessions in that one's folder.
  static constexpr std::string_view k_folder_variable = "ASSAY_SESSION_FOLDER";

  enum class Output : std::uint8_t {
    logged,
    /// Logged, and received as messages.
    relayed,
    /// Logged only if the process is the first to end.
    last_words,
  };

  /// What its user is told, besides messages.
  struct Callbacks {
    std::function<void(std::string_view)> notice;
    std::function<void(std::string_view)> warning;
    /// Gets the configuration with which a debugger can attach.
    std::function<void(const Json&)> debuggable;
  };

  static Result<std::shared_ptr<Session>> open(const Environment& environment);
  Session(const Session&) = delete;
  Session& operator=(const Session&) = delete;
  ~Session();

  /// Its path is short enough to hold sockets.
  [[nodiscard]] const std::string& folder() const { return m_folder; }
  /// Removes another path along with its folder.
  void adopt(std::string path) { m_leftovers.push_back(std::move(path)); }

  /// Gives a port of 127.0.0.1 for so many peers, whose JSON messages all come as events.
  /// `farewell` asks the main one to quit; without one, closing stops it at once.
  Result<int> listen(Framing framing, std::string farewell, int peers = 1);
  /// Starts a process without which the session cannot go on. `name` is for messages.
  Result<> spawn(std::string name, Command command, Output output = Output::logged);
  /// For a session whose peers come and go, so that none is the main one.
  void open_to_all();
  /// Starts a process that may end. Its output and its exit come as messages.
  Result<> run(Command command);
  /// Runs a helper to its end.
  Task<Captured> capture(Command command);
  /// Waits for the log to match, and gives the first group. Nothing if the session ends first.
  Task<std::optional<std::string>> await_log(const Regex& pattern);

  /// Waits for a peer to connect, or for the session to end.
  Task<> await_arrival(int peer = k_main_peer);
  /// Gives nothing once the session has ended and all that it said has been received.
  Task<std::optional<Message>> receive() { return m_messages.take(); }
  /// Passes over other messages until the main peer sends an event of this type.
  Task<std::optional<Json>> await_event(std::string_view type);
  void send(int peer, const JsonObject& order);

  /// Stops the session unless this is called again in time. Zero lifts the limit.
  void limit(Duration duration, std::string why);
  /// Ends its processes at once. The first `why` is what `ending` gives.
  void stop(std::string why);
  /// Lets the main peer quit, ends all else, and removes the folder. Gives what it found running.
  Task<Strings> close();

  [[nodiscard]] bool is_alive() const { return m_ending.empty() && !m_main_has_left; }
  [[nodiscard]] bool has_started_a_process() const { return !m_processes.empty(); }
  /// Why it has ended: "the browser exited with code 1".
  [[nodiscard]] const std::string& ending() const { return m_ending; }
  /// Of the process whose own end ended it.
  [[nodiscard]] const std::optional<Exit>& exit() const { return m_exit; }
  /// The last lines that its processes wrote.
  [[nodiscard]] std::string log_tail() const;
  /// Keeps a secret out of `log_tail`.
  void conceal(std::string secret) { m_secret = std::move(secret); }

  /// Peers' events of the types "notice" and "warning" come here too.
  void notify(std::string_view text) const;
  void warn(std::string_view text) const;

  Callbacks callbacks;
  /// Set by a recipe that starts an editor.
  std::optional<EditorVersion> host;

 private:
  explicit Session(std::string folder);

  Result<Process*> start(Command command, OutputSinks sinks);
  void accept(Descriptor socket);
  void connect(Descriptor socket, Framing framing, void (Session::*take)(int, const Json&));
  void take_event(int peer, const Json& event);
  void take_as_it_is(int peer, const Json& event);
  void take_departure(int peer);
  void take_output(std::string_view bytes, Output output);
  Task<> relay_exit(Process& process);
  Task<> watch(Process& process, std::string name, std::shared_ptr<Excerpt> last_words);

  std::string m_folder;
  Strings m_leftovers;
  std::unique_ptr<Listener> m_listener;
  std::map<int, std::unique_ptr<Connection>> m_peers;
  int m_arrivals = 0;
  std::vector<std::unique_ptr<Process>> m_processes;
  TaskGroup m_watchers;
  Mailbox<Message> m_messages;
  std::string m_log;
  /// The log has grown, a peer has come, or the session has ended.
  Signal m_changed;
  std::string m_secret;
  std::optional<Ticker> m_deadline;
  std::string m_ending;
  std::optional<Exit> m_exit;
  std::string m_farewell = R"({"type":"quit"})";
  bool m_has_main = true;
  bool m_main_has_left = false;
  bool m_is_closing = false;
  Latch m_main_left;
  Strings m_strays;
};

/// How to make a session. The engine keeps sessions by these keys, so that one is used again only
/// while it is as a new one would be.
class SessionRecipe {
 public:
  struct Keys {
    /// One session at a time goes by a name.
    std::string name;
    /// All that shapes it before it is woken.
    Hash setup = k_no_hash;
    /// The code that it loads when it is woken. Without any, it needs no spare.
    Hash code = k_no_hash;
    /// It can serve more than one batch of tests.
    bool lasts = false;
    /// It gets a spare even though it does not last.
    bool needs_spare = false;
    /// It lasts only until the tests that it was started for have all run.
    bool ends_with_its_tests = false;
  };

  virtual ~SessionRecipe() = default;

  /// Starts the processes, and holds back the code under test.
  virtual Task<Result<>> launch(Session& session) const = 0;
  /// Makes a launched session ready for a run. If the code has changed since the launch, and the
  /// session has already loaded it, that is an error.
  virtual Task<Result<>> wake(Session& session, bool code_has_changed) const = 0;
  /// How a session that was ready came to its end.
  [[nodiscard]] virtual std::string explain_end(const Session& session) const {
    return session.ending();
  }

  Keys keys;
  Environment environment;
  /// Time outside any test gets the tests' timeout, but at least this.
  Duration least_idle_limit = std::chrono::minutes(1);
};

}  // namespace assay
