#include <fcntl.h>
#include <gmock/gmock.h>
#include <csignal>

#include "base/process/process.hpp"
#include "support/child.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;

struct Outcome {
  Result<Exit> exit;
  std::string output;
  Strings strays;
};

Task<> follow(const Command& command, bool stops_at_output, Outcome& outcome) {
  Result<std::unique_ptr<Process>> process;
  const auto take = [&](std::string_view bytes) {
    outcome.output += bytes;
    if (stops_at_output) {
      (*process)->stop();
    }
  };
  process = Process::start(command, {.output = take});
  outcome.exit = co_await (*process)->wait();
  outcome.strays = co_await (*process)->finish();
}

Outcome outcome_of(Strings arguments, bool stops_at_output = false) {
  Outcome outcome;
  const Command command{std::move(arguments), "/", own_environment()};
  run_loop(follow(command, stops_at_output, outcome));
  return outcome;
}

TEST(Process, ReportsHowItEnded) {
  EXPECT_EQ(outcome_of({"sh", "-c", "exit 3"}).exit->describe(), "exited with code 3");
  EXPECT_THAT(outcome_of({"sh", "-c", "kill -SEGV $$"}).exit->describe(), HasSubstr("SIGSEGV"));
  EXPECT_THAT(outcome_of({"no-such-program"}).exit.error().message, HasSubstr("No such file"));
}

TEST(Process, PassesArgumentsAsTheyAre) {
  EXPECT_EQ(outcome_of({"printf", "[%s]", "a b", "$HOME", "", "*;'"}).output,
            "[a b][$HOME][][*;']");
}

TEST(Process, DeliversAllOutputBeforeTheExit) {
  EXPECT_EQ(outcome_of({"head", "-c", "3000000", "/dev/zero"}).output.size(), 3'000'000);
}

TEST(Process, StartsClean) {
  const Descriptor inheritable(open("/dev/null", O_RDONLY));
  const auto earlier = std::signal(SIGPIPE, SIG_IGN);
  const Outcome signals =
      outcome_of({"grep", "-E", "^Sig(Blk|Ign):.*[1-7a-f].{0,7}$", "/proc/self/status"});
  const Outcome descriptors = outcome_of({"ls", "/proc/self/fd"});
  static_cast<void>(std::signal(SIGPIPE, earlier));
  EXPECT_EQ(signals.output, "");
  EXPECT_EQ(signals.exit->code, 1);
  EXPECT_EQ(descriptors.output, "0\n1\n2\n3\n");  // ls has the folder open.
}

TEST(Process, EndsAndNamesAStrayThatHoldsItsOutputOpen) {
  const Outcome outcome = outcome_of({"sh", "-c", "setsid sleep 3600 & printf $!"});
  EXPECT_TRUE(outcome.exit->ok());
  EXPECT_THAT(outcome.strays, ElementsAre(HasSubstr("(pid " + outcome.output + ")")));
  EXPECT_EQ(kill(parse_int(outcome.output).value(), 0), -1);
}

TEST(Process, KillsWhatIgnoresTheRequestToStop) {
  const Outcome outcome =
      outcome_of({"sh", "-c", "trap '' TERM; setsid sleep 3600 & printf $!; wait"}, true);
  EXPECT_EQ(outcome.exit->signal, SIGKILL);
  EXPECT_EQ(kill(parse_int(outcome.output).value(), 0), -1);
}

}  // namespace
}  // namespace assay::test
