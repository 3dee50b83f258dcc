#include "base/process/process.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <csignal>

#include "base/async/uv_handle.hpp"
#include "base/fs/descriptor_limit.hpp"
#include "base/fs/files.hpp"
#include "base/linux/affinity.hpp"
#include "base/linux/proc_files.hpp"
#include "base/linux/reaper.hpp"
#include "base/linux/signal_names.hpp"
#include "base/process/command_strings.hpp"
#include "base/process/fork_protocol.hpp"
#include "base/process/reaper_link.hpp"
#include "base/text/frames.hpp"

namespace assay {
namespace {

/// Three channels, and a fourth on which libuv learns that the program has started.
constexpr int k_descriptors_to_start = 8;

/// Two connected descriptors.
struct Channel {
  Descriptor ours;
  Descriptor theirs;
};

Channel make_pipe() {
  std::array ends{-1, -1};
  uv_pipe(ends.data(), UV_NONBLOCK_PIPE, 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

Channel make_socket(int type = SOCK_STREAM) {
  std::array ends{-1, -1};
  uv_socketpair(type, 0, ends.data(), UV_NONBLOCK_PIPE, 0);
  return {Descriptor(ends[0]), Descriptor(ends[1])};
}

uv_stdio_container_t inherit(const Descriptor& descriptor) {
  return {.flags = UV_INHERIT_FD, .data = {.fd = descriptor.get()}};
}

char stop_request_for(const Command& command) {
  if (command.tears_down) {
    return reaper::k_tear_down;
  }
  return command.takes_interrupt ? reaper::k_interrupt : reaper::k_stop;
}

std::string_view separator_for(const Command& command) {
  if (command.is_held) {
    return reaper::k_hold_separator;
  }
  if (command.restarts) {
    return reaper::k_restart_separator;
  }
  return command.may_leave_server ? reaper::k_spare_separator : reaper::k_separator;
}

Command under_reaper(const Command& command) {
  Command reaped = command;
  reaped.arguments = {std::string(reaper::k_name)};
  append(reaped.arguments, command.leftovers);
  reaped.arguments.emplace_back(separator_for(command));
  append(reaped.arguments, command.arguments);
  if (!command.fork_library.empty()) {
    reaped.environment[reaper::k_preload_variable] = command.fork_library;
  }
  return reaped;
}

std::optional<Exit> exit_in(std::string_view line) {
  if (consume(line, reaper::k_exited)) {
    return Exit{.code = parse_int(line).value_or(1)};
  }
  if (consume(line, reaper::k_signalled)) {
    return Exit{.signal = parse_int(line).value_or(SIGKILL)};
  }
  return std::nullopt;
}

ByteSink by_lines(std::function<void(std::string_view)> take) {
  FrameDecoder lines(
      Framing::lines,
      [take = std::move(take)](const Result<std::string_view>& line) { take(line.value_or("")); });
  return std::bind_front(&FrameDecoder::feed, std::move(lines));
}

std::string fork_request(const Strings& arguments) {
  return join(arguments, {"\0", 1}) + '\0';
}

}  // namespace

/// Hands what arrives on a descriptor to a sink.
class Process::Reader {
 public:
  Reader(Descriptor source, ByteSink sink)
      : m_source(std::move(source)), m_sink(std::move(sink)), m_poll(new uv_poll_t) {
    uv_poll_init(main_loop(), m_poll, m_source.get());
    m_poll->data = this;
    uv_poll_start(m_poll, UV_READABLE,
                  [](uv_poll_t* poll, int, int) { static_cast<Reader*>(poll->data)->read_once(); });
  }
  Reader(const Reader&) = delete;
  Reader& operator=(const Reader&) = delete;
  ~Reader() { close_and_delete(m_poll); }

  /// Delivers what has been written so far, and discards the rest. Waiting for the end instead
  /// would hang on a stray that keeps the pipe open.
  void flush_and_mute() {
    int waiting = 0;
    ioctl(m_source.get(), FIONREAD, &waiting);
    for (ssize_t left = waiting, size = 1; left > 0 && size > 0; left -= size) {
      size = read_once();
    }
    m_sink = nullptr;
  }

  /// Calls `then` once every writer has gone, which may be now.
  void when_closed(std::function<void()> then) {
    m_on_close = std::move(then);
    if (m_is_closed) {
      m_on_close();
    }
  }

  void deliver_to(ByteSink sink) { m_sink = std::move(sink); }
  [[nodiscard]] int descriptor() const { return m_source.get(); }

 private:
  ssize_t read_once() {
    std::array<char, std::size_t{64} << 10> bytes;
    const ssize_t size = read(m_source.get(), bytes.data(), bytes.size());
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) {
      uv_poll_stop(m_poll);
      m_is_closed = true;
      if (m_on_close) {
        m_on_close();
      }
    } else if (size > 0 && m_sink) {
      m_sink({bytes.data(), static_cast<std::size_t>(size)});
    }
    return size;
  }

  Descriptor m_source;
  ByteSink m_sink;
  uv_poll_t* m_poll;
  bool m_is_closed = false;
  std::function<void()> m_on_close;
};

Process::Process(const Command& command)
    : m_program(command.arguments.front()),
      m_stop_request(stop_request_for(command)),
      m_awaits_output(command.awaits_output) {}

Process::~Process() {
  if (m_reaper != nullptr) {
    close_and_delete(m_reaper);
  }
}

Result<std::unique_ptr<Process>> Process::start(const Command& command, OutputSinks sinks) {
  const std::string& program = command.arguments.front();
  if (!is_folder(command.folder)) {
    return fail("cannot start {}: its working folder {} does not exist", program, command.folder);
  }
  const bool has_room = has_spare_descriptors(k_descriptors_to_start);
  Channel socket = has_room ? make_socket() : Channel();
  Channel output = has_room ? make_pipe() : Channel();
  Channel errors = has_room && sinks.errors ? make_pipe() : Channel();
  const bool serves_forks = !command.fork_library.empty() || command.restarts;
  Channel requests = has_room && serves_forks ? make_socket(SOCK_SEQPACKET) : Channel();
  if (!socket.ours || !output.ours || (sinks.errors && !errors.ours) ||
      (serves_forks && !requests.ours)) {
    return fail("cannot start {}: too many open files; lower -j or raise ulimit -n", program);
  }

  CommandStrings strings(under_reaper(command));
  std::array<uv_stdio_container_t, reaper::k_socket + 1> descriptors{
      serves_forks ? inherit(requests.theirs) : uv_stdio_container_t{.flags = UV_IGNORE},
      inherit(output.theirs), inherit(sinks.errors ? errors.theirs : output.theirs),
      inherit(socket.theirs)};
  const uv_process_options_t options{
      .exit_cb =
          [](uv_process_t* reaper, std::int64_t, int) {
            auto& self = *static_cast<Process*>(reaper->data);
            self.m_socket->flush_and_mute();
            // A reaper that was killed has not reported, and has
            // taken its child with it.
            self.settle_last(self.m_own_exit.value_or(Exit{.signal = SIGKILL}));
            self.m_reaped.open();
          },
      .file = k_own_program_link,
      .args = strings.argv(),
      .env = strings.envp(),
      .cwd = command.folder.c_str(),
      .flags = UV_PROCESS_DETACHED,
      .stdio_count = static_cast<int>(descriptors.size()),
      .stdio = descriptors.data()};

  std::unique_ptr<Process> process(new Process(command));
  process->m_reaper = new uv_process_t;
  int error = 0;
  on_processors(command.processors,
                [&] { error = uv_spawn(main_loop(), process->m_reaper, &options); });
  if (error != 0) {
    return fail("cannot start {}: {}", program, uv_strerror(error));
  }
  process->m_reaper->data = process.get();
  process->m_link = std::make_unique<ReaperLink>(socket.ours.get());
  process->m_socket = std::make_unique<Reader>(
      std::move(socket.ours), by_lines(std::bind_front(&Process::take_message, process.get())));
  if (serves_forks) {
    process->m_replies = std::make_unique<Reader>(
        std::move(requests.ours), by_lines(std::bind_front(&Process::take_reply, process.get())));
  }
  process->m_output = std::make_unique<Reader>(std::move(output.ours), std::move(sinks.output));
  if (sinks.errors) {
    process->m_errors = std::make_unique<Reader>(std::move(errors.ours), std::move(sinks.errors));
  }
  return process;
}

void Process::take_message(std::string_view line) {
  if (const auto exit = exit_in(line)) {
    m_own_exit = exit;
    if (m_awaits_output) {
      m_output->when_closed([this, exit = *exit] { settle_last(exit); });
    } else {
      settle_last(*exit);
    }
  } else if (consume(line, reaper::k_not_started)) {
    settle(fail("cannot start {}: {}", m_program,
                std::generic_category().message(parse_int(line).value_or(0))));
  } else if (consume(line, reaper::k_held) && on_held) {
    on_held(parse_int(line).value_or(0));
  } else if (consume(line, reaper::k_stray)) {
    m_strays.emplace_back(line);
  }
}

void Process::take_reply(std::string_view line) {
  m_has_forked = true;
  if (const auto exit = exit_in(line)) {
    settle(*exit);
  } else {
    m_can_fork = line == forks::k_ready && !m_is_stopped;
  }
}

/// The child itself has ended. If it served forks, its last reply is what counts.
void Process::settle_last(Result<Exit> exit) {
  if (m_replies) {
    m_replies->flush_and_mute();
  }
  m_can_fork = false;
  settle(std::move(exit));
}

void Process::settle(Result<Exit> exit) {
  if (m_exited.is_open()) {
    return;
  }
  m_output->flush_and_mute();
  if (m_errors) {
    m_errors->flush_and_mute();
  }
  m_exit = std::move(exit);
  m_exited.open();
}

Task<Result<Exit>> Process::wait() {
  co_await m_exited.wait();
  co_return m_exit;
}

Task<Result<Exit>> Process::run_until(Cancellation& cancellation) {
  const Cancellation::Watch watch(cancellation, [this] { stop(); });
  Result<Exit> exit = co_await wait();
  co_await finish();
  co_return exit;
}

Task<Strings> Process::finish() {
  if (m_replies) {
    shutdown(m_replies->descriptor(), SHUT_WR);
  }
  m_link->request(reaper::k_finish);
  co_await m_reaped.wait();
  co_return m_strays;
}

bool Process::can_be_forked(const Command& command) {
  return !command.is_held && command.processors.empty() &&
         fork_request(command.arguments).size() <= forks::k_max_request;
}

void Process::fork(const Strings& arguments, ByteSink output) {
  m_can_fork = false;
  m_exited = {};
  m_output->deliver_to(std::move(output));
  const std::string request = fork_request(arguments);
  if (send(m_replies->descriptor(), request.data(), request.size(), MSG_NOSIGNAL) < 0) {
    settle(fail("cannot start {}: {}", m_program, std::generic_category().message(errno)));
  }
}

void Process::stop_by_signal(std::string_view name, Duration grace) {
  const auto steps = std::min<Duration::rep>((grace - Duration(1)) / reaper::k_grace_step + 1, 255);
  m_link->request(reaper::k_signal,
                  std::string{static_cast<char>(signal_named(name)), static_cast<char>(steps)});
}

void Process::stop() {
  m_is_stopped = true;
  m_can_fork = false;
  m_link->request(m_stop_request);
}

void Process::stop_with_stacks() {
  m_link->request(reaper::k_dump_stacks);
}

}  // namespace assay
