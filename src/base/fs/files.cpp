#include "base/fs/files.hpp"

#include <dirent.h>
#include <fcntl.h>
#include <glob.h>
#include <poll.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>
#include <algorithm>
#include <array>
#include <cerrno>
#include <cstdlib>
#include <filesystem>
#include <memory>
#include <span>

#include "base/fs/descriptor_limit.hpp"
#include "base/fs/paths.hpp"
#include "base/process/environment.hpp"

namespace assay {
namespace {

using namespace std::chrono_literals;

tl::unexpected<Error> cannot(std::string_view action, std::string_view path, int error = errno) {
  return fail("cannot {} {}: {}", action, path, std::generic_category().message(error));
}

Descriptor open_path(const std::string& path, int flags) {
  for (DescriptorWait wait;;) {
    Descriptor file(open(path.c_str(), flags | O_CLOEXEC, 0666));
    if (file || !wait.should_retry()) {
      return file;
    }
  }
}

Result<Descriptor> open_to_write(const std::string& path, int flags) {
  Descriptor file = open_path(path, O_WRONLY | O_CREAT | flags);
  if (!file) {
    return cannot("write", path);
  }
  return file;
}

WallTime to_time(const timespec& time) {
  return WallTime(std::chrono::seconds(time.tv_sec) + Duration(time.tv_nsec));
}

FileType type_of(mode_t mode) {
  if (S_ISREG(mode)) {
    return FileType::file;
  }
  return S_ISDIR(mode) ? FileType::folder : FileType::other;
}

std::optional<FileStatus> status_at(int folder, const char* path, int flags = 0) {
  struct stat status{};
  if (fstatat(folder, path, &status, flags) != 0) {
    return std::nullopt;
  }
  const WallTime modified = to_time(status.st_mtim);
  const WallTime changed = to_time(status.st_ctim);
  // Some file systems round times down, by up to two seconds.
  const Duration rounding = status.st_ctim.tv_nsec == 0 ? 2s : 0s;
  return FileStatus{.type = type_of(status.st_mode),
                    .size = static_cast<std::uint64_t>(status.st_size),
                    .modified = modified,
                    .changed = changed + rounding,
                    .stamp = Hasher()
                                 .add(status.st_ino)
                                 .add(status.st_size)
                                 .add(modified.time_since_epoch().count())
                                 .add(changed.time_since_epoch().count())
                                 .value()};
}

template <class Visit>
void for_each_entry(const std::string& path, Visit visit) {
  const int opened = open_path(path, O_RDONLY | O_DIRECTORY).release();
  const std::unique_ptr<DIR, int (*)(DIR*)> folder(opened < 0 ? nullptr : fdopendir(opened),
                                                   closedir);
  if (!folder) {
    return;
  }
  while (const dirent* entry = readdir(folder.get())) {
    const std::string_view name = entry->d_name;
    if (name != "." && name != "..") {
      visit(dirfd(folder.get()), *entry);
    }
  }
}

FileType type_of(int folder, const dirent& entry) {
  if (entry.d_type == DT_REG || entry.d_type == DT_DIR) {
    return entry.d_type == DT_REG ? FileType::file : FileType::folder;
  }
  if (const auto target = status_at(folder, entry.d_name);
      target && target->type == FileType::file) {
    return FileType::file;
  }
  const auto own = status_at(folder, entry.d_name, AT_SYMLINK_NOFOLLOW);
  return own ? own->type : FileType::other;
}

Result<> write_exclusively(const std::string& path, std::string_view content,
                           std::string_view shown) {
  const Descriptor file = open_path(path, O_WRONLY | O_CREAT | O_EXCL);
  if (file && write_all(file.get(), content)) {
    return {};
  }
  Result<> failure = cannot("write", shown);
  if (file) {
    unlink(path.c_str());
  }
  return failure;
}

}  // namespace

Descriptor::~Descriptor() {
  if (m_number >= 0) {
    close(m_number);
  }
}

std::optional<FileStatus> status_of(const std::string& path) {
  return status_at(AT_FDCWD, path.c_str());
}

Hash stamp_of(const std::string& path) {
  return status_of(path).value_or(FileStatus()).stamp;
}

std::optional<std::string> find_upwards(std::string folder, std::string_view name) {
  for (;; folder = std::string(parent_of(folder))) {
    if (std::string path = join_path(folder, name); is_file(path)) {
      return path;
    }
    if (folder == parent_of(folder)) {
      return std::nullopt;
    }
  }
}

bool is_file(const std::string& path) {
  const auto status = status_of(path);
  return status && status->type == FileType::file;
}

bool is_program(const std::string& path) {
  return access(path.c_str(), X_OK) == 0 && is_file(path);
}

bool is_folder(const std::string& path) {
  const auto status = status_of(path);
  return status && status->type == FileType::folder;
}

bool is_link(const std::string& path) {
  struct stat status{};
  return lstat(path.c_str(), &status) == 0 && S_ISLNK(status.st_mode);
}

bool is_same_file(const std::string& one, const std::string& other) {
  std::error_code ignored;
  return std::filesystem::equivalent(one, other, ignored);
}

bool is_read_only(const std::string& path) {
  struct stat status{};
  return stat(path.c_str(), &status) == 0 &&
         ((status.st_mode & (S_IWUSR | S_IWGRP | S_IWOTH)) == 0 || access(path.c_str(), W_OK) != 0);
}

bool can_write(const std::string& path) {
  return access(path.c_str(), W_OK) == 0 ||
         (errno == ENOENT && path != parent_of(path) && can_write(std::string(parent_of(path))));
}

Result<std::string> real_path(const std::string& path) {
  std::array<char, PATH_MAX> real{};
  if (realpath(path.c_str(), real.data()) == nullptr) {
    return cannot("open", path);
  }
  return real.data();
}

std::vector<FolderEntry> list_folder(const std::string& path) {
  std::vector<FolderEntry> entries;
  for_each_entry(path, [&](int folder, const dirent& entry) {
    const bool is_linked = entry.d_type == DT_LNK ||
                           (entry.d_type == DT_UNKNOWN && is_link(join_path(path, entry.d_name)));
    entries.push_back({entry.d_name, type_of(folder, entry), is_linked});
  });
  std::ranges::sort(entries, {}, &FolderEntry::name);
  return entries;
}

std::vector<std::pair<std::string, FileStatus>> status_of_files(
    const std::string& folder, const std::function<bool(std::string_view)>& wanted) {
  std::vector<std::pair<std::string, FileStatus>> files;
  for_each_entry(folder, [&](int descriptor, const dirent& entry) {
    if (!wanted(entry.d_name)) {
      return;
    }
    if (const auto status = status_at(descriptor, entry.d_name);
        status && status->type == FileType::file) {
      files.emplace_back(entry.d_name, *status);
    }
  });
  std::ranges::sort(files, {}, &std::pair<std::string, FileStatus>::first);
  return files;
}

Strings expand_pattern(const std::string& folder, std::string_view pattern) {
  Strings paths;
  glob_t found{};
  const std::string whole = join_path(with_backslashes(folder, "*?[\\"), pattern);
  const auto aborts = [](const char*, int error) {
    return error == EMFILE || error == ENFILE ? 1 : 0;
  };
  int status = glob(whole.c_str(), GLOB_PERIOD, aborts, &found);
  for (DescriptorWait wait; status == GLOB_ABORTED && wait.should_retry();) {
    globfree(&found);
    status = glob(whole.c_str(), GLOB_PERIOD, aborts, &found);
  }
  if (status == 0) {
    for (const char* path : std::span(found.gl_pathv, found.gl_pathc)) {
      if (!contains(std::string(path) + "/", "/./") && !contains(std::string(path) + "/", "/../")) {
        paths.emplace_back(path);
      }
    }
  }
  globfree(&found);
  return paths;
}

Result<> read_pieces(const std::string& path, const std::function<bool(std::string_view)>& take) {
  // Without O_NONBLOCK, a named pipe in a file's place would hang the open.
  const Descriptor file = open_path(path, O_RDONLY | O_NONBLOCK);
  if (!file) {
    return cannot("read", path);
  }
  std::array<char, std::size_t{64} << 10> piece;
  for (;;) {
    const ssize_t size = read(file.get(), piece.data(), piece.size());
    if (size < 0 && errno == EAGAIN) {
      pollfd readable{.fd = file.get(), .events = POLLIN};
      poll(&readable, 1, -1);
    } else if (size < 0) {
      return cannot("read", path);
    } else if (size == 0 || !take({piece.data(), static_cast<std::size_t>(size)})) {
      return {};
    }
  }
}

Result<std::string> read_text(const std::string& path) {
  return read_file(path).map([](std::string text) {
    text.erase(0, text.size() - without_bom(text).size());
    return text;
  });
}

Result<std::string> read_file(const std::string& path) {
  const std::size_t size = status_of(path).value_or(FileStatus{}).size;
  bool fits = size <= k_max_file_size;
  std::string content;
  content.reserve(fits ? size : 0);
  // A pipe tells no size beforehand.
  const auto read = read_pieces(path, [&](std::string_view piece) {
    fits = fits && content.size() + piece.size() <= k_max_file_size;
    content.append(fits ? piece : "");
    return fits;
  });
  if (!read) {
    return fail(read.error());
  }
  if (!fits) {
    return fail("cannot read {}: it is larger than {} MiB", path, k_max_file_size >> 20);
  }
  return content;
}

Result<std::string> read_start(const std::string& path, std::size_t size) {
  std::string content;
  return read_pieces(path,
                     [&](std::string_view piece) {
                       return content.append(piece.substr(0, size - content.size())).size() < size;
                     })
      .map([&] { return std::move(content); });
}

Result<Descriptor> create_file(const std::string& path) {
  return open_to_write(path, O_TRUNC | O_NOFOLLOW);
}

Result<Descriptor> append_to_file(const std::string& path) {
  return open_to_write(path, O_APPEND);
}

bool write_all(int descriptor, std::string_view bytes) {
  while (!bytes.empty()) {
    const ssize_t written = write(descriptor, bytes.data(), bytes.size());
    if (written >= 0) {
      bytes.remove_prefix(written);
    } else if (errno == EAGAIN) {
      pollfd writable{.fd = descriptor, .events = POLLOUT};
      poll(&writable, 1, -1);
    } else if (errno != EINTR) {
      return false;
    }
  }
  return true;
}

std::string draft_path(const std::string& path) {
  return fmt::format("{}.{}.tmp", path, random_token().substr(0, 8));
}

Result<> write_program(const std::string& path, std::string_view content) {
  return write_file(path, content).and_then([&] {
    return chmod(path.c_str(), S_IRWXU) == 0 ? Result<>() : cannot("write", path);
  });
}

Result<> write_file(const std::string& path, std::string_view content) {
  const std::string draft = draft_path(path);
  if (Result<> written = write_exclusively(draft, content, path); !written) {
    return written;
  }
  if (struct stat old{}; lstat(path.c_str(), &old) == 0 && S_ISREG(old.st_mode)) {
    chmod(draft.c_str(), old.st_mode);
  }
  if (rename(draft.c_str(), path.c_str()) == 0) {
    return {};
  }
  Result<> failure = cannot("write", path);
  unlink(draft.c_str());
  return failure;
}

Result<> write_new_file(const std::string& path, std::string_view content) {
  return write_exclusively(path, content, path);
}

Result<> replace_files(const std::vector<Replacement>& replacements) {
  std::vector<std::pair<std::string, std::string>> moves;
  Result<> outcome;
  for (const auto& [path, before, after] : replacements) {
    const std::string real = real_path(path).value_or(path);
    const std::string draft = draft_path(real);
    moves.emplace_back(draft, real);
    struct stat status{};
    if (outcome && is_read_only(real)) {
      outcome = fail("cannot write {}: it is read-only", path);
    }
    if (outcome && (stat(real.c_str(), &status) != 0 || !write_exclusively(draft, after, path) ||
                    chmod(draft.c_str(), status.st_mode) != 0)) {
      outcome = cannot("write", path);
    }
  }
  for (const Replacement& each : replacements) {
    if (outcome && read_file(each.path).value_or("") != each.before) {
      outcome =
          fail("{} has changed since it was read, so nothing was edited: try again", each.path);
    }
  }
  for (const auto& [draft, real] : moves) {
    outcome = outcome ? move_path(draft, real) : outcome;
    unlink(draft.c_str());
  }
  return outcome;
}

Result<> make_folders(const std::string& path) {
  std::error_code error;
  std::filesystem::create_directories(path, error);
  if (error) {
    return cannot("create", path, error.value());
  }
  return {};
}

Result<std::string> make_unique_folder(const std::string& prefix) {
  std::string path = prefix + "XXXXXX";
  if (mkdtemp(path.data()) == nullptr) {
    return cannot("write in", parent_of(prefix));
  }
  return path;
}

Result<> make_private_folder(const std::string& path) {
  struct stat status{};
  if ((mkdir(path.c_str(), S_IRWXU) != 0 && errno != EEXIST) || lstat(path.c_str(), &status) != 0) {
    return cannot("create", path);
  }
  if (!S_ISDIR(status.st_mode) || status.st_uid != geteuid() ||
      (status.st_mode & (S_IWGRP | S_IWOTH)) != 0) {
    return fail("{} is not a folder of this user's alone", path);
  }
  return {};
}

Result<> link_file(const std::string& from, const std::string& to) {
  std::error_code error;
  if (link(from.c_str(), to.c_str()) != 0 && !std::filesystem::copy_file(from, to, error)) {
    return cannot("copy", from, error.value());
  }
  return {};
}

Result<> touch_file(const std::string& path) {
  if (utimensat(AT_FDCWD, path.c_str(), nullptr, 0) != 0) {
    return cannot("update the modification time of", path);
  }
  return {};
}

Result<> make_symbolic_link(const std::string& target, const std::string& path) {
  if (symlink(target.c_str(), path.c_str()) != 0) {
    return cannot("create", path);
  }
  return {};
}

Result<> move_path(const std::string& from, const std::string& to) {
  if (rename(from.c_str(), to.c_str()) != 0) {
    return cannot("create", to);
  }
  return {};
}

void remove_all(const std::string& path) {
  std::error_code ignored;
  std::filesystem::remove_all(path, ignored);
}

bool remove_empty_folder(const std::string& path) {
  return rmdir(path.c_str()) == 0;
}

Result<Descriptor> try_lock(const std::string& path, Sharing sharing) {
  Descriptor file = open_path(path, O_RDONLY);
  if (file && flock(file.get(), (sharing == Sharing::shared ? LOCK_SH : LOCK_EX) | LOCK_NB) == 0) {
    return file;
  }
  if (errno == EWOULDBLOCK) {
    return Descriptor();
  }
  return cannot("lock", path);
}

}  // namespace assay
