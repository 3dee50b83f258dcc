#include "ecosystems/go/coverage/test_log.hpp"

#include "base/fs/paths.hpp"
#include "base/text/text.hpp"

namespace assay::go {

std::map<std::string, bool> paths_in_test_log(std::string_view log, std::string folder) {
  std::map<std::string, bool> opened;
  for (std::string_view line : split_lines(log)) {
    const bool opens = consume(line, "open ");
    if (opens || consume(line, "stat ")) {
      opened[normal_path(join_path(folder, line))] |= opens;
    } else if (consume(line, "chdir ")) {
      folder = join_path(folder, line);
    }
  }
  return opened;
}

}  // namespace assay::go
