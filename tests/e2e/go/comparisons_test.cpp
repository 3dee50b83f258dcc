// The two sides of a failure, as Go's examples, the real testify and the real go-cmp print them.
#include <gmock/gmock.h>

#include "support/suites.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::Not;
using testing::Pair;

class GoComparisons : public SuiteTest {
 protected:
  static std::pair<std::string, std::string> sides(const Json& result) {
    return {result["expected"].text(), result["actual"].text()};
  }
};

TEST_F(GoComparisons, AnExampleHasItsOutputAndWhatWasWanted) {
  write_file("p_test.go", R"("fmt")", R"(func Example() {
  fmt.Println("a\nc")
  // Output:
  // a
  // b
}
func Example_unordered() {
  fmt.Println("x")
  // Unordered output: y
})");
  box.write("go.mod", "module example.com/p\n");
  const Answer answer = run();
  EXPECT_THAT(sides(answer["Example"]), Pair("a\nb", "a\nc"));
  EXPECT_THAT(sides(answer["Example_unordered"]), Pair("y", "x"));
  EXPECT_THAT(assay({"run"}).output, HasSubstr("- b\n    + c\n"));
}

TEST_F(GoComparisons, TestifyAndGoCmpGiveBothValues) {
  if (!use_testify()) {
    GTEST_SKIP() << "needs testify and go-cmp: see ./dev env";
  }
  write_file("p_test.go",
             R"("testing"; "github.com/google/go-cmp/cmp"; "github.com/stretchr/testify/assert")",
             R"go(type Row struct { Name string; Size int }
func TestNumber(t *testing.T) { assert.Equal(t, 1, 2) }
func TestLines(t *testing.T) { assert.Equal(t, "a\nb", "a\nc") }
func TestStruct(t *testing.T) { assert.Equal(t, Row{"{a, b}", 1}, Row{"{a, b}", 2}) }
func TestPointer(t *testing.T) { a, b := 1, 2; assert.Equal(t, []*int{&a}, []*int{&b}) }
func TestTrue(t *testing.T) { assert.True(t, false) }
func TestWantGot(t *testing.T) { t.Errorf("F() mismatch (-want +got):\n%s", cmp.Diff(Row{"a", 1}, Row{"a", 2})) }
func TestGotWant(t *testing.T) { t.Errorf("diff (-got, +want): %s", cmp.Diff(Row{"a", 2}, Row{"a", 1})) }
func TestUnnamed(t *testing.T) { t.Error(cmp.Diff(1, 2)) })go");
  const Answer answer = run();
  EXPECT_THAT(sides(answer["TestNumber"]), Pair("1", "2"));
  EXPECT_THAT(sides(answer["TestLines"]), Pair("a\nb", "a\nc"));
  EXPECT_THAT(sides(answer["TestStruct"]), Pair("p.Row{\n  Name:\"{a, b}\",\n  Size:1,\n}",
                                                "p.Row{\n  Name:\"{a, b}\",\n  Size:2,\n}"));
  EXPECT_THAT(sides(answer["TestPointer"]), Pair(HasSubstr("(*int)(1)"), HasSubstr("(*int)(2)")));
  for (const char* test : {"TestWantGot", "TestGotWant"}) {
    EXPECT_THAT(sides(answer[test]),
                Pair(AllOf(HasSubstr("p.Row{"), HasSubstr("Size: 1"), Not(HasSubstr("Size: 2"))),
                     AllOf(HasSubstr("Name: \"a\""), HasSubstr("Size: 2"))))
        << test;
  }
  // Nothing there says which side was expected.
  EXPECT_FALSE(answer["TestTrue"]["expected"].exists());
  EXPECT_FALSE(answer["TestUnnamed"]["expected"].exists());
}

}  // namespace
}  // namespace assay::test
