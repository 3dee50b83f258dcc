#include "base/linux/proc_files.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay {

Strings open_files(int process) {
  const std::string folder = fmt::format("/proc/{}/fd", process);
  Strings paths;
  for (const FolderEntry& entry : list_folder(folder)) {
    if (auto path = real_path(join_path(folder, entry.name))) {
      paths.push_back(std::move(*path));
    }
  }
  return paths;
}

std::string own_program() {
  return real_path(k_own_program_link).value_or("assay");
}

}  // namespace assay
