#include <gmock/gmock.h>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

/// Each case checks its process, and notes whether its parent is the same program.
constexpr std::string_view k_cases = R"(
#include <fcntl.h>
#include <unistd.h>
#include <csignal>
#include <cstdio>
#include <fstream>
#include <iterator>
static int runs;
static bool is_fork() {
  char own[4096] = {}, parent[4096] = {}, link[64];
  snprintf(link, sizeof link, "/proc/%d/exe", getppid());
  return readlink("/proc/self/exe", own, 4095) > 0 && readlink(link, parent, 4095) > 0 &&
         std::string(own) == parent;
}
static bool is_fresh(const char* name) {
  std::ifstream file("/proc/self/cmdline");
  const std::string words(std::istreambuf_iterator<char>(file), {});
  sigset_t blocked;
  sigprocmask(SIG_BLOCK, nullptr, &blocked);
  std::ofstream("ways", std::ios::app) << (is_fork() ? 'F' : 'P');
  char byte;
  return ++runs == 1 && words.find(name) != std::string::npos && !getenv("LD_PRELOAD") &&
         !sigismember(&blocked, SIGTERM) && read(0, &byte, 1) == 0 && setsid() > 0;
}
CASE(First) CASE(Second) CASE(Third) CASE(Fourth)
)";

class Forks : public AssayTest {
 protected:
  Forks() {
    box.write("CMakeLists.txt", R"(cmake_minimum_required(VERSION 3.20)
project(p CXX)
enable_testing()
find_package(GTest REQUIRED)
include(GoogleTest)
add_executable(unit unit.cpp early.cpp)
target_link_libraries(unit GTest::gtest_main)
gtest_discover_tests(unit WORKING_DIRECTORY ${CMAKE_SOURCE_DIR}))");
    box.write("early.cpp", "");
    box.write("unit.cpp", fmt::format("#include <gtest/gtest.h>\n#define CASE(name) TEST(S, name) "
                                      "{{ EXPECT_TRUE(is_fresh(#name)); }}\n{}",
                                      k_cases));
  }

  /// A letter for each case: P for a plain process, F for a fork.
  std::string ways() {
    box.remove("ways");
    const Answer answer = run();
    EXPECT_EQ(answer.totals(), "4 passed, 0 failed, 0 errored, 0 skipped") << answer.output;
    return box.read("ways");
  }
};

TEST_F(Forks, ACaseIsForkedUnlessAnInitialiserCouldTell) {
  EXPECT_EQ(ways(), "PFFF");
  for (const char* early : {
           "#include <fcntl.h>\nint file = open(\"/dev/null\", O_RDONLY);",
           "#include <sys/socket.h>\nint peer = socket(AF_UNIX, SOCK_STREAM, 0);",
           "#include <pthread.h>\n#include <unistd.h>\npthread_t other;\nint made = "
           "pthread_create(&other, 0, [](void*) -> void* { pause(); return 0; }, 0);",
           "#include <unistd.h>\nint own = getpid();",
           "#include <ctime>\nlong start = time(0);",
           "#include <random>\nunsigned seed = std::random_device()();",
           "#include <sys/mman.h>\nvoid* page = mmap(0, 9, 3, MAP_SHARED | MAP_ANONYMOUS, -1, 0);",
           "char first;\n[[gnu::constructor]] void keep(int n, char** words) { first = "
           "*words[n - 1]; }",
           "extern \"C\" int waitpid(int, int*, int) { return -1; }",
       }) {
    box.write("early.cpp", early);
    EXPECT_EQ(ways(), "PPPP") << early;
  }
}

TEST_F(Forks, AStaticProgramASanitizerAndALauncherGetPlainProcesses) {
  const std::string plain = box.read("CMakeLists.txt");
  for (const char* setting :
       {"target_link_options(unit PRIVATE -static)",
        "target_link_options(unit PRIVATE -fsanitize=address)",
        "set_target_properties(unit PROPERTIES CROSSCOMPILING_EMULATOR env)"}) {
    box.write("CMakeLists.txt",
              replace_all(plain, "gtest_disc", fmt::format("{}\ngtest_disc", setting)));
    EXPECT_EQ(ways(), "PPPP") << setting;
  }
}

TEST_F(Forks, ACrashAHangAndAStrayEachCostOnlyTheirOwnCase) {
  box.write("unit.cpp", R"(#include <gtest/gtest.h>
#include <unistd.h>
TEST(S, First) {}
TEST(S, Crashes) { puts("last words"); fflush(stdout); abort(); }
TEST(S, Hangs) { pause(); }
TEST(S, Strays) { if (fork() == 0) pause(); }
TEST(S, FailsAtExit) { atexit([] { _exit(3); }); }
TEST(S, Dies) { GTEST_FLAG_SET(death_test_style, "threadsafe"); EXPECT_DEATH(abort(), ""); }
TEST(S, Last) { puts("own words"); })");
  const Answer answer = run({"--timeout", "2s"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"unit > S > First", "passed"},
                                         {"unit > S > Crashes", "errored:crash"},
                                         {"unit > S > Hangs", "errored:timeout"},
                                         {"unit > S > Strays", "passed"},
                                         {"unit > S > FailsAtExit", "errored:crash"},
                                         {"unit > S > Dies", "passed"},
                                         {"unit > S > Last", "passed"}}));
  EXPECT_THAT(answer["unit > S > Crashes"]["message"].text(), HasSubstr("SIGABRT"));
  EXPECT_EQ(answer["unit > S > Crashes"]["output"].text(), "last words\n");
  EXPECT_EQ(answer["unit > S > Last"]["output"].text(), "own words\n");
  EXPECT_THAT(answer.errors + answer.output, HasSubstr("Strays left a process running"));
}

TEST_F(Forks, EachStartsInTheFolderThatHasThePathNow) {
  box.edit("CMakeLists.txt", "SOURCE_DIR}", "SOURCE_DIR}/place");
  box.write("place/mark", "");
  box.write("unit.cpp", R"(#include <gtest/gtest.h>
#include <unistd.h>
#define CASE(name) TEST(S, name) { EXPECT_EQ(access("mark", F_OK), 0); \
  EXPECT_EQ(system("cd .. && rm -r place && mkdir place && touch place/mark"), 0); }
CASE(A) CASE(B) CASE(C) CASE(D))");
  EXPECT_EQ(run().totals(), "4 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(Forks, DoctestAndCatch2CasesAreForkedToo) {
  for (const auto& [start, module] :
       {std::pair{"#define DOCTEST_CONFIG_IMPLEMENT_WITH_MAIN\n#include <doctest/doctest.h>",
                  "find_package(doctest REQUIRED)\ninclude(${doctest_DIR}/doctest.cmake)\ndoctest"},
        {"#define CATCH_CONFIG_MAIN\n#include <catch2/catch.hpp>",
         "find_package(Catch2 REQUIRED)\ntarget_link_libraries(unit Catch2::Catch2)\n"
         "include(Catch)\ncatch"}}) {
    box.write(
        "unit.cpp",
        fmt::format("{}\n#define CASE(name) TEST_CASE(#name) {{ CHECK(is_fresh(#name)); }}\n{}",
                    start, k_cases));
    box.write("CMakeLists.txt",
              fmt::format("cmake_minimum_required(VERSION 3.20)\nproject(p CXX)\nenable_testing()\n"
                          "add_executable(unit unit.cpp)\n"
                          "{}_discover_tests(unit WORKING_DIRECTORY ${{CMAKE_SOURCE_DIR}})",
                          module));
    EXPECT_EQ(ways(), "PFFF") << module;
  }
}

}  // namespace
}  // namespace assay::test
