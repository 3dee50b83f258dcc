// Go under the real Delve, and C++ under the real gdb.
#include <arpa/inet.h>
#include <gmock/gmock.h>
#include <unistd.h>

#include "support/language_client.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

/// A client of the Debug Adapter Protocol.
class DebugClient {
 public:
  explicit DebugClient(int port)
      : m_socket(socket(AF_INET, SOCK_STREAM | SOCK_CLOEXEC, 0)), m_reader([this] {
          std::string bytes(4096, '\0');
          bytes.resize(std::max<ssize_t>(read(m_socket.get(), bytes.data(), bytes.size()), 0));
          return bytes;
        }) {
    const sockaddr_in address{AF_INET, htons(port), {htonl(INADDR_LOOPBACK)}};
    EXPECT_EQ(connect(m_socket.get(), reinterpret_cast<const sockaddr*>(&address), sizeof address),
              0);
  }

  void send(std::string_view command, std::string_view arguments) {
    JsonObject request;
    request.number("seq", ++m_sent).text("type", "request").text("command", command);
    write_all(m_socket.get(), frame(request.raw("arguments", arguments).json()));
  }

  /// The body of the next event or response of that name.
  Json await(std::string_view name) {
    for (;;) {
      const Json message = m_reader.next();
      EXPECT_FALSE(message["success"].is_false()) << message.dump();
      if (message["event"].text() == name || message["command"].text() == name) {
        return message["body"];
      }
    }
  }

  Json ask(std::string_view command, std::string_view arguments) {
    send(command, arguments);
    return await(command);
  }

  /// Gives the stopped thread, as arguments.
  std::string stop_at(const Json& configuration, const std::string& file, int line) {
    ask("initialize",
        R"({"adapterID":"go","pathFormat":"path","linesStartAt1":true,"columnsStartAt1":true})");
    ask("attach", configuration.dump());
    ask("setBreakpoints", JsonObject()
                              .object("source", JsonObject().text("path", file))
                              .raw("breakpoints", fmt::format(R"([{{"line":{}}}])", line))
                              .json());
    send("configurationDone", "{}");
    return JsonObject().raw("threadId", await("stopped")["threadId"].dump()).json();
  }

 private:
  Descriptor m_socket;
  MessageReader m_reader;
  int m_sent = 0;
};

class Delve : public GoTest {
 protected:
  void SetUp() override {
    GoTest::SetUp();
    if (!find_program("dlv", environment)) {
      GTEST_SKIP() << "needs Delve on PATH: see ./dev env";
    }
    write_package("", R"(func TestRows(t *testing.T) {
      for _, name := range []string{
        "first",
        "second row",
      } {
        t.Run(name, func(t *testing.T) {
          t.Error("in " + name) // here
        })
      }
    }
    func TestOther(t *testing.T) {})");
    environment["XDG_CONFIG_HOME"] = box.path(".config");
    box.write(".config/go/telemetry/mode", "off");
  }
};

// golang/vscode-go#2536
TEST_F(Delve, ABreakpointInOneRowIsHitWithTheServersConfiguration) {
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.follow_all();
  const int run = client.send("assay/run", JsonObject()
                                               .number("run", 1)
                                               .text("mode", "debug")
                                               .texts("ids", {"go:.::TestRows::second_row"}));
  const Json target = client.await_event("debug");
  DebugClient debugger(target["adapterPort"].integer());
  const int line = box.line_of("p_test.go", "// here");
  const std::string thread = debugger.stop_at(target["configuration"], box.path("p_test.go"), line);
  const Json top = debugger.ask("stackTrace", thread)["stackFrames"].items().at(0);
  EXPECT_EQ(top["line"].integer(), line);
  EXPECT_EQ(debugger
                .ask("evaluate", JsonObject()
                                     .text("expression", "name")
                                     .raw("frameId", top["id"].dump())
                                     .json())["result"]
                .text(),
            "\"second row\"");
  debugger.send("continue", thread);
  debugger.await("terminated");
  debugger.send("disconnect", "{}");
  EXPECT_EQ(client.reply_to(run)["result"]["failed"].integer(), 1);
  EXPECT_EQ(client.verdicts(), (Verdicts{{"TestRows", "failed"},
                                         {"TestRows > first", "-"},
                                         {"TestRows > second row", "failed"},
                                         {"TestOther", "-"}}));
}

TEST_F(Delve, ABreakpointInASuiteMethodIsHitWithItsHooksRun) {
  write_package("", R"(type ATestSuite struct{ state string }
func (s *ATestSuite) SuiteConfig() struct{ Timeout int64 } { return struct{ Timeout int64 }{1} }
func (s *ATestSuite) BeforeAll(t *testing.T) { s.state = "all" }
func (s *ATestSuite) BeforeEach(t *testing.T) { s.state += " each" }
func (s *ATestSuite) TestOther(t *testing.T) {}
func (s *ATestSuite) TestIt(t *testing.T) {
  t.Log(s.state) // here
})");
  environment["TERM"] = "dumb";
  const std::string line = box.place_of("p_test.go", "// here");
  Child child(command({"debug", line}), Child::Output::terminal);
  child.await_output("(dlv)");
  child.write(fmt::format("break {}\ncontinue\nprint s.state + \"!\"\ncontinue\nquit\n", line));
  EXPECT_THAT(child.wait().output,
              testing::AllOf(HasSubstr("\"all each!\""), HasSubstr("1 passed, 0 failed")));
}

TEST_F(Delve, StoppingTheDebuggerEndsTheRunAndChangesNoVerdict) {
  run();
  const Verdicts before = list().verdicts();
  Child child(command({"debug", "--json"}));
  const Json target = Answer{{.output = child.await_output("\"client\"")}}.lines("debug").at(0);
  DebugClient debugger(target["adapterPort"].integer());
  debugger.stop_at(target["configuration"], box.path("p_test.go"),
                   box.line_of("p_test.go", "// here"));
  debugger.send("disconnect", R"({"terminateDebuggee":true})");
  EXPECT_EQ(child.wait().code, 130);
  EXPECT_EQ(list().verdicts(), before);
}

TEST_F(Delve, ATerminalGetsItsPrompt) {
  environment["TERM"] = "dumb";
  Child child(command({"debug", box.place_of("p_test.go", "\"first\"")}), Child::Output::terminal);
  child.await_output("(dlv)");
  child.write(fmt::format("break {}\ncontinue\nprint name + \"!\"\ncontinue\nquit\n",
                          box.place_of("p_test.go", "// here")));
  const Finished finished = child.wait();
  EXPECT_THAT(finished.output, HasSubstr("\"first!\""));
  EXPECT_THAT(finished.output, HasSubstr("0 passed, 1 failed"));
  EXPECT_EQ(finished.code, 1);
}

TEST_F(Delve, ARestartIsNoCrash) {
  environment["TERM"] = "dumb";
  for (const char* first : {"continue", "continue\ncontinue"}) {
    Child child(command({"debug", box.place_of("p_test.go", "\"first\"")}),
                Child::Output::terminal);
    child.await_output("(dlv)");
    child.write(fmt::format("break {}\n{}\nrestart\ncontinue\ncontinue\nquit\n",
                            box.place_of("p_test.go", "// here"), first));
    EXPECT_THAT(child.wait().output, testing::Not(HasSubstr("CRASH")));
    EXPECT_THAT(assay({"list"}).output, testing::Not(HasSubstr("errored")));
  }
}

TEST_F(Delve, ABreakpointIsHitInAFolderThatIsNamedThroughALink) {
  ASSERT_EQ(symlink(".", box.path(".link").c_str()), 0);
  LanguageClient client(command({"serve"}));
  client.initialize(JsonObject().raw(
      "workspaceFolders", JsonArray().add(JsonObject().text("uri", client.uri(".link"))).json()));
  client.send("assay/run", JsonObject().number("run", 1).text("mode", "debug"));
  const Json target = client.await_event("debug");
  DebugClient debugger(target["adapterPort"].integer());
  const std::string file = box.path(".link/p_test.go");
  const std::string thread =
      debugger.stop_at(target["configuration"], file, box.line_of("p_test.go", "// here"));
  EXPECT_EQ(
      debugger.ask("stackTrace", thread)["stackFrames"].items().at(0)["source"]["path"].text(),
      file);
}

TEST_F(Delve, ItsAbsenceAndItsFailureNameTheCause) {
  box.write_script("bin/dlv", "echo too old; exit 1");
  environment["PATH"] = box.path("bin") + ":" + environment["PATH"];
  EXPECT_THAT(assay({"debug"}).output, HasSubstr("Delve exited with code 1: too old"));

  box.remove("bin/dlv");
  box.write_script("bin/go", "exit 1");
  environment = {{"PATH", box.path("bin")}};
  const Answer answer = assay({"debug"});
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, HasSubstr("go install github.com/go-delve/delve"));
}

class Gdb : public AssayTest {
 protected:
  void SetUp() override {
    if (!find_program("gdb", environment)) {
      GTEST_SKIP() << "needs gdb on PATH: see ./dev env";
    }
    box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.14)
project(p CXX)
enable_testing()
find_package(GTest REQUIRED)
add_executable(p p_test.cpp)
target_link_libraries(p GTest::gtest_main)
add_test(NAME p COMMAND p))");
    box.write("p_test.cpp", R"(#include <gtest/gtest.h>
#include <thread>
TEST(Suite, Threads) {
  int answer = 0;
  std::thread([&] { answer = 42; }).join();
  EXPECT_EQ(answer, 42);
}
TEST(Suite, Other) { FAIL(); }
)");
  }
};

TEST_F(Gdb, ATerminalGetsItsPromptBeforeAnyOfTheTestHasRun) {
  environment["TERM"] = "dumb";
  Child child(command({"debug", "p_test.cpp:3"}), Child::Output::terminal);
  child.await_output("(gdb)");
  child.write("set pagination off\nbreak p_test.cpp:6\ncontinue\nprint answer\ncontinue\nquit\n");
  const Finished finished = child.wait();
  EXPECT_THAT(finished.output, HasSubstr("$1 = 42"));
  EXPECT_THAT(finished.output, testing::Not(HasSubstr("received signal")));
  EXPECT_THAT(finished.output, HasSubstr("1 passed, 0 failed"));
}

TEST_F(Gdb, TheServerHandsOverAHeldProcessInTheChosenDialect) {
  LanguageClient client(command({"serve"}));
  client.initialize();
  const JsonObject order = JsonObject().number("run", 1).text("mode", "debug");
  int run = client.send("assay/run", order);
  Json configuration = client.await_event("debug")["configuration"];
  EXPECT_EQ(configuration["type"].text(), "cppdbg");
  const Finished gdb =
      other({"gdb", "-batch", configuration["program"].text(), configuration["processId"].text(),
             "-ex", "break p_test.cpp:4", "-ex", "continue", "-ex", "detach"});
  EXPECT_THAT(gdb.output, HasSubstr("Suite_Threads_Test::TestBody"));
  EXPECT_EQ(client.reply_to(run)["result"]["passed"].integer(), 1);

  client.events.clear();
  client.settings[client.uri()] = R"({"cmake":{"debugger":"lldb"}})";
  run = client.send("assay/run", order);
  configuration = client.await_event("debug")["configuration"];
  EXPECT_EQ(configuration["type"].text(), "lldb");
  client.notify("$/cancelRequest", JsonObject().number("id", run));
  EXPECT_TRUE(client.reply_to(run)["result"]["interrupted"].is_true());
  EXPECT_TRUE(await_end(configuration["pid"].integer()));
}

}  // namespace
}  // namespace assay::test
