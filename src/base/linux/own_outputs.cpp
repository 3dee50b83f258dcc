#include "base/linux/own_outputs.hpp"

#include <sys/stat.h>
#include <unistd.h>
#include <filesystem>
#include <mutex>
#include <set>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/linux/proc_files.hpp"

namespace assay {
namespace {

struct NamedOutputs {
  std::mutex mutex;
  Strings paths;
};

NamedOutputs& named_outputs() {
  static NamedOutputs outputs;
  return outputs;
}

/// A path, or a text such as `pipe:[1234]`.
std::string target_of(const std::string& descriptor) {
  std::error_code error;
  return std::filesystem::read_symlink(descriptor, error).string();
}

/// The link's own mode shows how the file was opened.
bool is_for_writing(const std::string& descriptor) {
  struct stat status{};
  return lstat(descriptor.c_str(), &status) == 0 && (status.st_mode & S_IWUSR) != 0;
}

/// The descriptors that are open for writing in the processes whose standard input is this pipe.
Strings descriptors_after(const std::string& pipe) {
  Strings descriptors;
  const pid_t session = getsid(0);
  std::error_code error;
  for (const auto& entry : std::filesystem::directory_iterator("/proc", error)) {
    const std::string folder = entry.path() / "fd";
    const std::optional<int> process = parse_int(entry.path().filename().string());
    if (!process || getsid(*process) != session || target_of(folder + "/0") != pipe) {
      continue;
    }
    for (const FolderEntry& each : list_folder(folder)) {
      if (std::string descriptor = join_path(folder, each.name); is_for_writing(descriptor)) {
        descriptors.push_back(std::move(descriptor));
      }
    }
  }
  return descriptors;
}

}  // namespace

void note_own_output(const std::string& path) {
  const std::string folder(parent_of(path));
  std::string real =
      real_path(path).value_or(join_path(real_path(folder).value_or(folder), name_of(path)));
  NamedOutputs& named = named_outputs();
  const std::lock_guard lock(named.mutex);
  named.paths.push_back(std::move(real));
}

Strings own_outputs() {
  Strings files;
  std::set<std::string> seen;
  for (Strings pending{join_path(k_own_descriptors, "1"), join_path(k_own_descriptors, "2")};
       !pending.empty();) {
    const std::string target = target_of(pending.back());
    pending.pop_back();
    if (!seen.insert(target).second) {
      continue;
    }
    if (target.starts_with("pipe:")) {
      append(pending, descriptors_after(target));
    } else if (is_absolute(target) && is_file(target)) {
      files.push_back(target);
    }
  }
  NamedOutputs& named = named_outputs();
  const std::lock_guard lock(named.mutex);
  append(files, named.paths);
  return files;
}

}  // namespace assay
