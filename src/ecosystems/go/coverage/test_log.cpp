#include "ecosystems/go/coverage/test_log.hpp"

#include "base/fs/paths.hpp"
#include "base/text/text.hpp"

namespace assay::go {

TestLog read_test_log(std::string_view log, std::string folder) {
  TestLog found;
  for (std::string_view line : split_lines(log)) {
    const bool opens = consume(line, "open ");
    if (opens || consume(line, "stat ")) {
      found.paths[normal_path(join_path(folder, line))] |= opens;
    } else if (consume(line, "chdir ")) {
      folder = join_path(folder, line);
    } else if (consume(line, "getenv ")) {
      found.variables.emplace(line);
    }
  }
  return found;
}

}  // namespace assay::go
