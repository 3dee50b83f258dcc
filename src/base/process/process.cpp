#include "base/process/process.hpp"

#include <fcntl.h>
#include <sys/ioctl.h>
#include <sys/socket.h>
#include <unistd.h>
#include <array>
#include <csignal>
#include <cstring>

#include "base/async/uv_handle.hpp"
#include "base/fs/descriptor_limit.hpp"
#include "base/fs/files.hpp"
#include "base/process/command_strings.hpp"
#include "base/process/reaper.hpp"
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

Channel make_socket() {
  std::array ends{-1, -1};
  uv_socketpair(SOCK_STREAM, 0, ends.data(), UV_NONBLOCK_PIPE, 0);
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

}  // namespace

bool Exit::was_killed() const {
  return signal == SIGKILL;
}

std::string Exit::describe() const {
  if (signal == 0) {
    return fmt::format("exited with code {}", code);
  }
  const char* name = sigabbrev_np(signal);
  if (name == nullptr) {
    return fmt::format("was killed by signal {}", signal);
  }
  return fmt::format("was killed by SIG{} ({})", name, sigdescr_np(signal));
}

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

 private:
  ssize_t read_once() {
    std::array<char, std::size_t{64} << 10> bytes;
    const ssize_t size = read(m_source.get(), bytes.data(), bytes.size());
    if (size == 0 || (size < 0 && errno != EAGAIN && errno != EINTR)) {
      uv_poll_stop(m_poll);
    } else if (size > 0 && m_sink) {
      m_sink({bytes.data(), static_cast<std::size_t>(size)});
    }
    return size;
  }

  Descriptor m_source;
  ByteSink m_sink;
  uv_poll_t* m_poll;
};

Process::Process(const Command& command)
    : m_program(command.arguments.front()), m_stop_request(stop_request_for(command)) {}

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
  if (!socket.ours || !output.ours || (sinks.errors && !errors.ours)) {
    return fail("cannot start {}: too many open files; lower -j or raise ulimit -n", program);
  }

  Command reaped = command;
  reaped.arguments = {std::string(reaper::k_name)};
  append(reaped.arguments, command.leftovers);
  reaped.arguments.emplace_back(command.is_held ? reaper::k_hold_separator : reaper::k_separator);
  append(reaped.arguments, command.arguments);
  CommandStrings strings(reaped);
  std::array<uv_stdio_container_t, reaper::k_socket + 1> descriptors{
      uv_stdio_container_t{.flags = UV_IGNORE}, inherit(output.theirs),
      inherit(sinks.errors ? errors.theirs : output.theirs), inherit(socket.theirs)};
  const uv_process_options_t options{.exit_cb =
                                         [](uv_process_t* reaper, std::int64_t, int) {
                                           auto& self = *static_cast<Process*>(reaper->data);
                                           self.m_socket->flush_and_mute();
                                           // A reaper that was killed has not reported, and has
                                           // taken its child with it.
                                           self.settle(Exit{.signal = SIGKILL});
                                           self.m_reaped.open();
                                         },
                                     .file = "/proc/self/exe",
                                     .args = strings.argv(),
                                     .env = strings.envp(),
                                     .cwd = command.folder.c_str(),
                                     .flags = UV_PROCESS_DETACHED,
                                     .stdio_count = static_cast<int>(descriptors.size()),
                                     .stdio = descriptors.data()};

  std::unique_ptr<Process> process(new Process(command));
  process->m_reaper = new uv_process_t;
  if (const int error = uv_spawn(main_loop(), process->m_reaper, &options); error != 0) {
    return fail("cannot start {}: {}", program, uv_strerror(error));
  }
  process->m_reaper->data = process.get();
  process->m_link = std::make_unique<ReaperLink>(socket.ours.get());
  FrameDecoder lines(Framing::lines, [self = process.get()](const Result<std::string_view>& line) {
    self->take_message(line.value_or(""));
  });
  process->m_socket = std::make_unique<Reader>(
      std::move(socket.ours), std::bind_front(&FrameDecoder::feed, std::move(lines)));
  process->m_output = std::make_unique<Reader>(std::move(output.ours), std::move(sinks.output));
  if (sinks.errors) {
    process->m_errors = std::make_unique<Reader>(std::move(errors.ours), std::move(sinks.errors));
  }
  return process;
}

void Process::take_message(std::string_view line) {
  if (consume(line, reaper::k_exited)) {
    settle(Exit{.code = parse_int(line).value_or(1)});
  } else if (consume(line, reaper::k_signalled)) {
    settle(Exit{.signal = parse_int(line).value_or(SIGKILL)});
  } else if (consume(line, reaper::k_not_started)) {
    settle(fail("cannot start {}: {}", m_program,
                std::generic_category().message(parse_int(line).value_or(0))));
  } else if (consume(line, reaper::k_held) && on_held) {
    on_held(parse_int(line).value_or(0));
  } else if (consume(line, reaper::k_stray)) {
    m_strays.emplace_back(line);
  }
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

Task<Strings> Process::finish() {
  m_link->request(reaper::k_finish);
  co_await m_reaped.wait();
  co_return m_strays;
}

void Process::stop() {
  m_link->request(m_stop_request);
}

void Process::stop_with_stacks() {
  m_link->request(reaper::k_dump_stacks);
}

}  // namespace assay
