#include "base/linux/access_log.hpp"

#include <poll.h>
#include <sys/eventfd.h>
#include <sys/inotify.h>
#include <sys/stat.h>
#include <unistd.h>
#include <array>
#include <cerrno>

#include "base/fs/paths.hpp"

namespace assay {
namespace {

constexpr std::uint32_t k_read_events = IN_ACCESS | IN_CLOSE_NOWRITE;
constexpr std::uint32_t k_arrival_events = IN_CREATE | IN_MOVED_TO;
constexpr std::uint32_t k_write_events =
    k_arrival_events | IN_MODIFY | IN_ATTRIB | IN_DELETE | IN_MOVED_FROM;

/// These keep a huge tree from slowing every run. They hold once for the trees that are there at
/// the start, and once for those that appear.
constexpr std::size_t k_max_tree_folders = 4096;
constexpr std::size_t k_max_tree_names = 50'000;

/// Most file systems count a link for each subfolder, which spares listing a folder that has none.
bool may_have_subfolders(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 && S_ISDIR(status.st_mode) && status.st_nlink != 2;
}

}  // namespace

Error watch_limit_error(const std::string& folder, int error) {
  return {fmt::format(
      "cannot watch {}, as the system's limit is reached: raise fs.inotify.max_user_{} with "
      "sysctl, or list large folders under `affects_nothing` in assay.toml",
      folder, error == ENOSPC ? "watches" : "instances")};
}

AccessLog::AccessLog(std::function<bool(const std::string&)> skips) : m_skips(std::move(skips)) {}

AccessLog::~AccessLog() {
  stop();
}

void AccessLog::start(const Strings& folders, const Strings& trees) {
  const std::lock_guard lock(m_mutex);
  m_events = Descriptor(inotify_init1(IN_NONBLOCK | IN_CLOEXEC));
  m_stop = Descriptor(eventfd(0, EFD_CLOEXEC));
  if (!m_events || !m_stop) {
    m_problem = watch_limit_error(folders.front(), errno);
    return;
  }
  for (const std::string& folder : folders) {
    watch(folder);
  }
  m_folders_left = k_max_tree_folders;
  m_names_left = k_max_tree_names;
  watch_trees(trees);
  m_folders_left = k_max_tree_folders;
  m_names_left = k_max_tree_names;
  m_reader = std::thread([this] {
    std::array<pollfd, 2> sources{{{m_stop.get(), POLLIN, 0}, {m_events.get(), POLLIN, 0}}};
    // The pause lets events gather, so that a busy test does not wake this thread for each.
    while (poll(sources.data(), 1, 1) <= 0) {
      poll(sources.data(), sources.size(), -1);
      const std::lock_guard reading(m_mutex);
      drain();
    }
  });
}

void AccessLog::stop() {
  if (!m_reader.joinable()) {
    return;
  }
  eventfd_write(m_stop.get(), 1);
  m_reader.join();
  const std::lock_guard lock(m_mutex);
  drain();
  // The kernel frees them meanwhile. Closing the descriptor would wait some 15 ms for that.
  for (const auto& [number, path] : std::exchange(m_watches, {})) {
    inotify_rm_watch(m_events.get(), number);
  }
}

bool AccessLog::watch(const std::string& path) {
  const int number =
      inotify_add_watch(m_events.get(), path.c_str(), IN_OPEN | k_read_events | k_write_events);
  if (number >= 0) {
    m_watches[number] = path;
  } else if (errno == ENOSPC && !m_problem) {
    m_problem = watch_limit_error(path, errno);
  }
  return number >= 0;
}

Strings AccessLog::watch_trees(Strings pending) {
  Strings files;
  const bool is_running = m_reader.joinable();
  // Level by level, so that one deep tree does not use up the limit.
  for (std::size_t next = 0; next < pending.size() && m_folders_left > 0; ++next) {
    const std::string folder = pending[next];
    if (m_skips(folder)) {
      continue;
    }
    --m_folders_left;
    const bool is_listed = m_names_left > 0 && (is_running || may_have_subfolders(folder));

    if (!watch(folder) || !is_listed) {
      continue;
    }
    for (const FolderEntry& entry : list_folder(folder)) {
      m_names_left -= m_names_left > 0 ? 1 : 0;
      if (entry.type == FileType::folder) {
        pending.push_back(join_path(folder, entry.name));
      } else if (is_running) {
        files.push_back(join_path(folder, entry.name));
      }
    }
    if (is_running) {
      m_entries[folder].access.is_new = true;
    }
  }
  return files;
}

void AccessLog::drain() {
  alignas(inotify_event) std::array<char, std::size_t{32} << 10> buffer;  // NOLINT(*-member-init)
  // NOLINTNEXTLINE(clang-analyzer-unix.BlockInCriticalSection): the descriptor does not block.
  for (ssize_t size = 0; (size = read(m_events.get(), buffer.data(), buffer.size())) > 0;) {
    for (const char* at = buffer.data(); at < buffer.data() + size;) {
      const auto& event = *reinterpret_cast<const inotify_event*>(at);
      take(event);
      at += sizeof(inotify_event) + event.len;
    }
  }
}

void AccessLog::take(const inotify_event& event) {
  if ((event.mask & IN_Q_OVERFLOW) != 0 && !m_problem) {
    m_problem = {
        "files were opened faster than assay could note them: raise fs.inotify.max_queued_events "
        "with sysctl"};
  }
  const auto watched = m_watches.find(event.wd);
  const bool is_write = (event.mask & k_write_events) != 0;
  const bool is_open = m_keeps_reads && (event.mask & (IN_OPEN | k_read_events)) != 0;
  if (watched == m_watches.end() || (!is_write && !is_open)) {
    return;
  }
  const std::string path =
      event.len == 0 ? watched->second : join_path(watched->second, event.name);
  const bool is_folder = (event.mask & IN_ISDIR) != 0;
  if (is_open) {
    note_open(path, (event.mask & k_read_events) != 0, is_folder);
    return;
  }
  note_write(path, (event.mask & IN_CREATE) != 0, is_folder);
  if (is_folder && (event.mask & k_arrival_events) != 0) {
    take_new_folder(path, m_entries[path].access.is_new);
  }
}

/// Anything may have happened in it before it was watched.
void AccessLog::take_new_folder(const std::string& path, bool is_new) {
  for (const std::string& file : watch_trees({path})) {
    if (m_keeps_reads && !is_new) {
      note_open(file, true, false);
    }
    note_write(file, is_new, false);
  }
}

void AccessLog::note_open(const std::string& path, bool is_read, bool is_folder) {
  auto& known = *m_entries.try_emplace(path).first;
  Entry& entry = known.second;
  entry.access.is_folder = is_folder;
  entry.access.is_read = entry.access.is_read || is_read;
  if (std::exchange(entry.last_opened, m_opened.size()) != m_opened.size()) {
    m_opened.back().push_back(&known);
  }
}

void AccessLog::note_write(const std::string& path, bool is_creation, bool is_folder) {
  const auto [known, is_first] = m_entries.try_emplace(path);
  Entry& entry = known->second;
  entry.access.is_folder = is_folder;
  entry.access.is_new = entry.access.is_new || (is_first && is_creation);
  entry.access.is_written = true;
  entry.access.is_written_after_read = entry.access.is_read;
  if (std::exchange(entry.last_written, m_written.size()) != m_written.size()) {
    m_written.back().push_back(&*known);
  }
}

AccessLog::Period AccessLog::advance(bool keeps_reads) {
  const std::lock_guard lock(m_mutex);
  drain();
  m_keeps_reads = keeps_reads;
  m_opened.emplace_back();
  m_written.emplace_back();
  return m_opened.size() - 1;
}

AccessLog::Accesses AccessLog::read_between(Period first, Period end) const {
  const std::lock_guard lock(m_mutex);
  Accesses found;
  for (Period period = first; period < end; ++period) {
    for (const auto* each : m_opened[period]) {
      // A file that is mapped into memory is opened, and neither read nor written.
      if (const Access& access = each->second.access; access.is_read || !access.is_written) {
        found.emplace(each->first, access);
      }
    }
  }
  return found;
}

AccessLog::Accesses AccessLog::written_between(Period first, Period end) const {
  const std::lock_guard lock(m_mutex);
  Accesses found;
  for (Period period = first; period < end; ++period) {
    for (const auto* each : m_written[period]) {
      found.emplace(each->first, each->second.access);
    }
  }
  return found;
}

std::optional<Error> AccessLog::problem() const {
  const std::lock_guard lock(m_mutex);
  return m_problem;
}

}  // namespace assay
