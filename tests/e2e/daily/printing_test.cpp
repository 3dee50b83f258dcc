// What a person sees of a run.
#include <gmock/gmock.h>

#include <csignal>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::ContainsRegex;
using testing::HasSubstr;
using testing::Not;

class Printing : public GoTest {
 protected:
  /// TestWaits goes on when the pipe is written.
  Printing() {
    write_package(
        R"("fmt"; "os")",
        R"(func TestMain(m *testing.M) { fmt.Println("set up"); m.Run(); fmt.Println("torn down") }
func TestWaits(t *testing.T) { t.Log("step 1"); os.WriteFile("waiting", nil, 0o644); os.ReadFile("pipe") }
func TestFails(t *testing.T) { t.Error("see file://" + os.Getenv("HERE")) })");
    environment["HERE"] = box.path("a.txt");
  }
};

TEST_F(Printing, OutputAppearsAsItIsWrittenAndOnlyOnce) {
  ASSERT_EQ(other({"mkfifo", "pipe"}).code, 0);
  for (const Strings& words : {Strings{"run", "-v"}, {"run", "--grep", "Waits"}}) {
    Child running(command(words));
    EXPECT_THAT(running.await_output("step 1\n"),
                AllOf(HasSubstr("set up"), HasSubstr("OUTPUT  example.com/p > TestWaits\n"),
                      HasSubstr(" p_test.go:6: step 1")));
    EXPECT_EQ(other({"sh", "-c", ": > pipe"}).code, 0);
    const std::string output = running.wait().output;
    EXPECT_THAT(output, HasSubstr("torn down"));
    EXPECT_EQ(output.find("step 1"), output.rfind("step 1"));
  }
}

TEST_F(Printing, OutputOutsideTestsComesWithAFailureAndInEveryReport) {
  EXPECT_THAT(assay({"run"}).output,
              AllOf(HasSubstr("outside its tests\n    set up\n    torn down\n"),
                    HasSubstr("file://" + box.path("a.txt"))));
  EXPECT_THAT(assay({"run", "--skip", "Fails", "-q"}).output, Not(HasSubstr("set up")));
  EXPECT_EQ(run({"--junit", "r.xml"}).lines("output").at(0)["text"].text(), "set up\ntorn down\n");
  EXPECT_THAT(box.read("r.xml"), HasSubstr("<system-out>set up"));
}

TEST_F(Printing, CtrlCShowsWhatTheRunningTestHadPrinted) {
  ASSERT_EQ(other({"mkfifo", "pipe"}).code, 0);
  Child running(command({"run"}));
  await_file(box.path("waiting"));
  running.signal(SIGINT);
  EXPECT_THAT(running.wait().output,
              AllOf(HasSubstr("--- STOPPED example.com/p > TestWaits\n    p_test.go:6: step 1"),
                    HasSubstr("set up")));
}

TEST_F(Printing, ALargeRunOnATerminalHasALineForEachProjectThenFailuresThenTheSlowest) {
  std::string tests =
      "func TestBad(t *testing.T) { time.Sleep(20 * time.Millisecond); t.Fail() }\n";
  for (int index = 0; index < 60; ++index) {
    tests += fmt::format("func Test{}(t *testing.T) {{}}\n", index);
  }
  write_package(R"("time")", tests);
  environment["TERM"] = "xterm";
  environment["NO_COLOR"] = "1";
  EXPECT_THAT(Child(command({"run"}), Child::Output::terminal).wait().output,
              AllOf(ContainsRegex("example.com/p  60 passed, 1 failed.*--- FAIL.*Slowest.*TestBad"),
                    Not(HasSubstr("PASS "))));
  EXPECT_THAT(Child(command({"run", "-v"}), Child::Output::terminal).wait().output,
              HasSubstr("PASS    example.com/p > Test59"));
  EXPECT_THAT(assay({"run"}).output,
              AllOf(HasSubstr("PASS    example.com/p > Test59"), Not(HasSubstr("Slowest"))));
}

}  // namespace
}  // namespace assay::test
