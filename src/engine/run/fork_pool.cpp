#include "engine/run/fork_pool.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/linux/fork_library.hpp"

namespace assay {
namespace {

/// All that a fork cannot change.
Hash fork_key_of(const Command& command) {
  Hasher key;
  key.add(command.arguments.front())
      .add(std::to_string(command.arguments.size()))
      .add(command.folder);
  for (const auto& [name, value] : command.environment) {
    key.add(name).add(value);
  }
  return key.value();
}

}  // namespace

Task<Result<std::shared_ptr<Process>>> ForkPool::start(const Command& command, ByteSink output,
                                                       bool may_fork, bool cleans_up) {
  Command started = command;
  if (!(may_fork || command.restarts) || !Process::can_be_forked(command) ||
      !is_folder(command.folder)) {
    started.restarts = false;
    // Such a test may build a program again, or replace its folder.
    co_await close();
    co_return m_supervisor.start(started, {.output = std::move(output)}, cleans_up);
  }
  const Hash key = fork_key_of(command);
  const auto stopped = std::ranges::find_if(
      m_stopped, [&](const Stopped& each) { return each.key == key && each.process->can_fork(); });
  if (stopped != m_stopped.end() && !m_supervisor.is_stopping()) {
    std::shared_ptr<Process> process = std::move(stopped->process);
    m_stopped.erase(stopped);
    process->fork(command.arguments, std::move(output));
    co_return process;
  }
  // One run alone would only pay for the checks.
  if (const auto [known, is_first] = m_may_fork.try_emplace(key, true);
      may_fork && !is_first && known->second) {
    co_await offload([&] { started.fork_library = fork_library_for(command).value_or(""); });
    known->second = !started.fork_library.empty();
  }
  co_return m_supervisor.start(started, {.output = std::move(output)}, cleans_up);
}

Task<Strings> ForkPool::finish(const Command& command, std::shared_ptr<Process> process) {
  if (process->can_fork()) {
    m_stopped.push_back({fork_key_of(command), std::move(process)});
    co_await keep_at_most(m_size);
    co_return Strings();
  }
  if (process->has_declined_forks()) {
    m_may_fork[fork_key_of(command)] = false;
  }
  co_return co_await process->finish();
}

Task<> ForkPool::keep_at_most(int count) {
  while (std::ssize(m_stopped) > count) {
    const std::shared_ptr<Process> oldest = std::move(m_stopped.front().process);
    m_stopped.erase(m_stopped.begin());
    co_await oldest->finish();
  }
}

}  // namespace assay
