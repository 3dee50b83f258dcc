// What the tests of faults share.
#pragma once

#include <unistd.h>

#include "support/assay.hpp"

namespace assay::test {

/// Fails if a process that it started, however indirectly, is still running at its end.
template <class Base>
class Faulty : public Base {
 protected:
  Faulty() { this->environment["ASSAY_TEST_OWNER"] = this->box.path(); }
  void TearDown() override { expect_nothing_running(); }

  /// Their command lines, by their ids.
  [[nodiscard]] std::map<pid_t, std::string> running() const {
    const std::string mark = "ASSAY_TEST_OWNER=" + this->box.path();
    std::map<pid_t, std::string> found;
    for (const FolderEntry& entry : list_folder("/proc")) {
      const std::string folder = "/proc/" + entry.name;
      if (const auto pid = parse_int(entry.name);
          pid && contains(read_file(folder + "/environ").value_or(""), mark)) {
        found[*pid] = read_file(folder + "/cmdline").value_or("");
      }
    }
    return found;
  }

  void expect_nothing_running() const {
    for (const auto& [pid, command_line] : running()) {
      EXPECT_TRUE(await_end(pid)) << command_line;
    }
  }

  /// assay, started by another program.
  [[nodiscard]] Command under(Strings program, Strings arguments) const {
    Command whole = this->command(std::move(arguments));
    whole.arguments.insert(whole.arguments.begin(), program.begin(), program.end());
    return whole;
  }
  [[nodiscard]] Answer assay_under(Strings program, Strings arguments) const {
    return {Child(under(std::move(program), std::move(arguments))).wait()};
  }
  /// Permissions then bind it even if it is root.
  [[nodiscard]] Answer assay_unprivileged(Strings arguments) const {
    const std::string powers = "=-dac_override,-dac_read_search";
    return assay_under(geteuid() == 0
                           ? Strings{"setpriv", "--bounding-set" + powers, "--inh-caps" + powers}
                           : Strings(),
                       std::move(arguments));
  }
};

}  // namespace assay::test
