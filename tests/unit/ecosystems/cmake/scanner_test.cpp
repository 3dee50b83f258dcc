#include <gmock/gmock.h>

#include "ecosystems/cmake/frameworks/gtest/scanner.hpp"
#include "ecosystems/cmake/project/script.hpp"
#include "support/outline.hpp"

namespace assay::cmake {
namespace {

std::string found(std::string_view code) {
  return test::outline(scan_gtest_file("f.cpp", code).declarations);
}

TEST(GTestScanner, FindsEveryMacroUnderItsSuite) {
  const FileScan scan = scan_gtest_file("f.cpp", R"(namespace {
TEST(A, One) { if (x) { f('}', 1'000); }
}
TYPED_TEST_P(B,
             Two) {}
TEST_F (A, Three) {}
})");
  EXPECT_EQ(test::outline(scan.declarations), "A:2\n  One:2\n  Three:6\nB:4\n  Two:4\n");
  EXPECT_EQ(scan.declarations[0].children[0].end_line, 3);
  EXPECT_TRUE(scan.declarations[1].children[0].covers_children);
  EXPECT_TRUE(scan.parsed);
}

TEST(GTestScanner, SkipsWhatIsNotCode) {
  EXPECT_EQ(found(R"outer(// TEST(A, Line) {}
/* TEST(A, Block) {} */ auto s = "TEST(A, String) {}";
auto r = R"x()" TEST(A, Raw) {})x";
#define MAKE(n) \
  TEST(A, n) {}
#if 0
#ifdef X
#endif
TEST(A, Off) {}
#else
TEST(A, On) {}
#endif
FRIEND_TEST(A, Friend);)outer"),
            "A:11\n  On:11\n");
}

TEST(GTestScanner, KnowsAHalfWrittenFile) {
  const char* code = "TEST(A, Open) {\n  f(\n\nTEST(A, Next) {}\r\nTEST(A, ";
  EXPECT_EQ(found(code), "A:1\n  Open:1\n  Next:4\n");
  EXPECT_FALSE(scan_gtest_file("f.cpp", code).parsed);
}

TEST(CMakeScanner, FindsTestsWithPlainNames) {
  const FileScan scan = scan_list_file("CMakeLists.txt", R"x(ADD_TEST (NAME upper COMMAND a)
# add_test(NAME comment COMMAND a)
#[==[
add_test(NAME block COMMAND a) ]] ]==]
add_test(NAME "a \"b\")" # why
         COMMAND (a))
add_test([=[old style]=] a)
add_test(NAME ${computed} COMMAND a))x");
  EXPECT_EQ(test::outline(scan.declarations), "upper:1\na \"b\"):5\nold style:7\n");
  EXPECT_TRUE(scan.parsed);
  EXPECT_FALSE(scan_list_file("CMakeLists.txt", "add_test(NAME \"a").parsed);
}

TEST(CMakeScanner, ABackslashContinuesAQuotedName) {
  for (const char* newline : {"\n", "\r\n"}) {
    const std::string text = fmt::format(R"(add_test("a\{}b" c))", newline);
    EXPECT_EQ(test::outline(scan_list_file("CMakeLists.txt", text).declarations), "ab:1\n");
  }
}

}  // namespace
}  // namespace assay::cmake
