// Ctrl-Z and Ctrl-C, typed into a real shell on a terminal.
#include <gmock/gmock.h>
#include <sys/resource.h>
#include <csignal>
#include <thread>

#include "support/faults.hpp"
#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

/// dash, unlike bash, leaves the terminal's mode as a job has set it.
class Shell {
 public:
  explicit Shell(Command assay) : m_child(interactive(std::move(assay)), Child::Output::terminal) {
    until(k_prompt);
  }

  void type(std::string_view keys) const { m_child.write(keys); }
  /// What is shown up to `text`.
  std::string until(std::string_view text) {
    while (!contains(m_unread, text)) {
      const std::string more = m_child.take_output();
      if (more.empty()) {
        throw std::runtime_error(fmt::format("no '{}' in:\n{}", text, m_unread));
      }
      m_unread += more;
    }
    const std::size_t end = m_unread.find(text) + text.size();
    return std::exchange(m_unread, m_unread.substr(end)).substr(0, end);
  }
  /// Types, and waits for the next prompt.
  std::string enter(std::string_view keys) {
    type(keys);
    return until(k_prompt);
  }
  void suspend() { EXPECT_THAT(enter("\x1a"), HasSubstr("Stopped")); }
  void expect_exit_code(int code) {
    EXPECT_THAT(enter("echo code $?.\n"), HasSubstr(fmt::format("code {}.", code)));
  }
  void expect_usual_mode() { EXPECT_THAT(enter("stty -a\n"), HasSubstr(" icanon iexten echo ")); }

 private:
  static constexpr std::string_view k_prompt = "ready> ";

  static Command interactive(Command command) {
    command.environment["ASSAY"] = command.arguments.front();
    command.environment.erase("ENV");
    command.arguments = {"setsid", "--ctty", "sh", "-c",
                         fmt::format("PS1='{}' exec dash -i 2>&1", k_prompt)};
    return command;
  }

  Child m_child;
  std::string m_unread;
};

/// No event tells a process that is not its parent of a stop.
bool comes_to_a_stop(pid_t pid) {
  for (int tries = 0; tries < 1000; ++tries) {
    if (contains(read_file(fmt::format("/proc/{}/status", pid)).value_or(""), "State:\tT")) {
      return true;
    }
    std::this_thread::sleep_for(std::chrono::milliseconds(10));
  }
  return false;
}

/// What runs writes its processes to the file `pids`, and then waits for the file `resume`.
template <class Base>
class Suspending : public Faulty<Base> {
 protected:
  void start_and_suspend(Shell& shell, std::string_view arguments) const {
    shell.type(fmt::format("\"$ASSAY\" {} --json >answer\n", arguments));
    await_file(this->box.path("pids"));
    shell.suspend();
    const std::string pids = this->box.read("pids");
    for (const std::string_view pid : split(trim(pids), ' ')) {
      EXPECT_TRUE(comes_to_a_stop(parse_int(pid).value())) << pid;
    }
  }

  Answer resume_after(Shell& shell, int seconds) const {
    this->box.write("resume", "");
    shell.enter(fmt::format("sleep {}; fg\n", seconds));
    return {{.output = this->box.read("answer")}};
  }
};

class JobControl : public Suspending<GoTest> {
 protected:
  /// `wait()` also starts a daemon, in a session of its own, and counts its calls in a file.
  void write_waiting(std::string_view tests) const {
    write_package(R"("fmt"; "os"; "os/exec"; "syscall"; "time")",
                  fmt::format("{}\n{}", R"go(func wait() {
      calls, _ := os.ReadFile("calls")
      os.WriteFile("calls", append(calls, 'x'), 0o644)
      daemon := exec.Command("sleep", "3600")
      daemon.SysProcAttr = &syscall.SysProcAttr{Setsid: true}
      daemon.Start()
      defer daemon.Process.Kill()
      os.WriteFile("draft", fmt.Appendln(nil, os.Getpid(), daemon.Process.Pid), 0o644)
      os.Rename("draft", "pids")
      for _, err := os.Stat("resume"); err != nil; _, err = os.Stat("resume") { time.Sleep(time.Millisecond) }
    })go",
                              tests));
  }

  /// The second test takes its time to end, and says how far it got.
  void write_lingering() const {
    write_package(R"("fmt"; "os"; "os/signal"; "strings"; "syscall"; "time")", R"go(
    func TestFirst(t *testing.T) { fmt.Println(strings.Repeat("x", 500_000)) }
    func TestLingers(t *testing.T) {
      asked := make(chan os.Signal, 1)
      signal.Notify(asked, syscall.SIGTERM)
      os.WriteFile("started", nil, 0o644)
      <-asked
      os.WriteFile("asked", nil, 0o644)
      time.Sleep(800 * time.Millisecond)
      os.WriteFile("lingered", nil, 0o644)
      time.Sleep(time.Hour)
    })go");
  }
};

TEST_F(JobControl, CtrlZStopsTheTestsAndTheirClock) {
  write_waiting("func TestWaits(t *testing.T) { wait() }");
  Shell shell(command({}));
  start_and_suspend(shell, "run --timeout 3s");
  const Answer answer = resume_after(shell, 4);
  shell.expect_exit_code(0);
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestWaits", "passed"}}));
  EXPECT_LT(answer["TestWaits"]["durationMs"].number(), 3000);
  EXPECT_EQ(box.read("calls"), "x");
}

TEST_F(JobControl, AFailureAcrossASuspensionCountsOnlyIfItComesAgain) {
  write_waiting(R"go(func TestHasDeadline(t *testing.T) {
    start := time.Now()
    if wait(); time.Since(start) > time.Second { t.Error("too slow") }
  }
  func TestFails(t *testing.T) { t.Fail() })go");
  Shell shell(command({}));
  start_and_suspend(shell, "run");
  EXPECT_EQ(resume_after(shell, 1).verdicts(),
            (Verdicts{{"TestHasDeadline", "passed"}, {"TestFails", "failed"}}));
  EXPECT_EQ(box.read("calls"), "xx");
}

TEST_F(JobControl, ABenchmarksSampleAcrossASuspensionIsTakenAgain) {
  write_waiting("func BenchmarkWaits(b *testing.B) { wait() }");
  environment["GOFLAGS"] = "-benchtime=1x";
  Shell shell(command({}));
  start_and_suspend(shell, "bench");
  const Answer answer = resume_after(shell, 1);
  EXPECT_EQ(box.read("calls"), "xx");
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"BenchmarkWaits", "passed"}}));
  EXPECT_LT(answer["BenchmarkWaits"]["durationMs"].number(), 1000);
}

TEST_F(JobControl, KillingASuspendedRunLeavesNothingRunningAndLosesNothing) {
  write_waiting("func TestFirst(t *testing.T) {}\nfunc TestWaits(t *testing.T) { wait() }");
  run({"--grep", "First"});
  for (const char* order : {"kill -KILL %1; fg\n", "kill %1; fg\n"}) {
    box.remove("pids");
    {
      Shell shell(command({}));
      start_and_suspend(shell, "run");
      const Answer meanwhile = run({"--grep", "First"});
      EXPECT_EQ(meanwhile.code, 0);
      EXPECT_EQ(meanwhile.errors, "");
      shell.enter(order);
      EXPECT_TRUE(await_end(parse_int(split(box.read("pids"), ' ').front()).value()));
    }
    expect_nothing_running();
    // The run has left new files, so it may be stale.
    EXPECT_THAT(list().verdicts().at("TestFirst"), testing::StartsWith("passed"));
  }
}

TEST_F(JobControl, WatchHasTheTerminalOnlyInTheForeground) {
  write_package("", "func TestA(t *testing.T) {}");
  Shell shell(command({}));
  shell.type("\"$ASSAY\" watch\n");
  shell.until("q quits");
  shell.suspend();
  shell.expect_usual_mode();
  shell.type("fg\na");
  shell.until("q quits");
  shell.suspend();
  shell.enter("bg\n");
  box.edit("p_test.go", "TestA", "TestB");
  EXPECT_THAT(shell.until("q quits"), HasSubstr("TestB"));
  shell.expect_usual_mode();
  shell.enter("fg\nq");
  shell.expect_exit_code(0);
  shell.expect_usual_mode();
}

TEST_F(JobControl, AnAbruptEndRestoresTheTerminal) {
  write_package("", "func TestA(t *testing.T) {}");
  Shell shell(command({}));
  shell.type("sh -c 'echo $$ >pid; exec \"$ASSAY\" watch'\n");
  shell.until("q quits");
  const rlimit none{.rlim_cur = 3, .rlim_max = 3};
  ASSERT_EQ(prlimit(parse_int(trim(box.read("pid"))).value(), RLIMIT_NOFILE, &none, nullptr), 0);
  EXPECT_THAT(shell.enter("a"), HasSubstr("too many open files"));
  shell.expect_usual_mode();
}

TEST_F(JobControl, ASecondCtrlCKillsTheTestsAtOnceAndLosesNothing) {
  write_lingering();
  Shell shell(command({}));
  for (const char* arguments : {"run --junit report.xml", "watch"}) {
    for (const char* left : {"started", "asked", ".assay/store.db", ".assay/store.db-wal"}) {
      box.remove(left);
    }
    shell.type(fmt::format("\"$ASSAY\" {}\n", arguments));
    await_file(box.path("started"));
    shell.type("\x03");
    await_file(box.path("asked"));
    shell.enter("\x03");
    shell.expect_exit_code(130);
    shell.expect_usual_mode();
    EXPECT_FALSE(box.exists("lingered")) << arguments;
    EXPECT_EQ(list().verdicts().at("TestFirst"), "passed") << arguments;
  }
  EXPECT_THAT(box.read("report.xml"), HasSubstr("TestLingers"));
}

TEST_F(JobControl, ASecondCtrlCDoesNotWaitForAReaderThatReadsNothing) {
  write_lingering();
  Child assay(command({"run", "--json"}));
  await_file(box.path("started"));
  assay.signal(SIGINT);
  await_file(box.path("asked"));
  assay.signal(SIGINT);
  EXPECT_TRUE(await_end(assay.pid()));
  EXPECT_EQ(assay.wait().code, 130);
  EXPECT_EQ(list().verdicts().at("TestFirst"), "passed");
}

using BuildJobControl = Suspending<AssayTest>;

TEST_F(BuildJobControl, CtrlZStopsABuild) {
  box.write_script("step",
                   "sleep 3600 & echo $! >draft; mv draft pids\nuntil [ -e resume ]; do sleep "
                   "0.01; done; kill $!");
  box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
    project(slow NONE)
    enable_testing()
    add_custom_target(slow ALL COMMAND ./step WORKING_DIRECTORY ${CMAKE_SOURCE_DIR})
    add_test(NAME passes COMMAND true))");
  Shell shell(command({}));
  start_and_suspend(shell, "run");
  EXPECT_EQ(resume_after(shell, 0).totals(), "1 passed, 0 failed, 0 errored, 0 skipped");
}

using MochaJobControl = Suspending<NodeTest>;

TEST_F(MochaJobControl, CtrlZCausesNoTimeoutOfMochasOwn) {
  box.write("package.json", R"({"scripts": {"test": "mocha"}, "devDependencies": {"mocha": "*"}})");
  for (const char* tests : {"it('a', wait); it('b', () => {});",
                            "before(wait); it('a', () => {}); it('b', () => {});"}) {
    box.remove("pids");
    box.remove("resume");
    box.write("test/a.test.js", fmt::format("{}{}", R"(const fs = require("node:fs");
      async function wait() {
        fs.writeFileSync("draft", String(process.pid));
        fs.renameSync("draft", "pids");
        while (!fs.existsSync("resume")) await new Promise((go) => setTimeout(go, 1));
      })",
                                            tests));
    Shell shell(command({}));
    start_and_suspend(shell, "run");
    EXPECT_EQ(resume_after(shell, 2).totals(), "2 passed, 0 failed, 0 errored, 0 skipped") << tests;
  }
}

}  // namespace
}  // namespace assay::test
