#include "base/fs/folder_access.hpp"

#include <unistd.h>
#include <cerrno>
#include <system_error>

#include "base/fs/paths.hpp"
#include "base/text/text.hpp"

namespace assay {

Result<> check_folder_access(const std::string& root, std::string_view folder) {
  std::string path = root;
  for (const std::string_view name : split(folder, '/')) {
    path = join_path(path, name);
    if (access((path + "/").c_str(), R_OK | X_OK) == 0) {
      continue;
    }
    const int error = errno;
    if (error == ENOENT || error == ENOTDIR) {
      break;
    }
    return fail("cannot read {}: {}", path, std::generic_category().message(error));
  }
  return {};
}

}  // namespace assay
