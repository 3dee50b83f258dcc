#include <gmock/gmock.h>

#include "support/javascript.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;
using testing::Not;

class Spec : public GoTest {
 protected:
  Spec() {
    write_package("", R"(func TestCartTestSuite(t *testing.T) {
      t.Run("TestAddItem", func(t *testing.T) {})
      t.Run("</script><b>*x*\x1b[2J", func(t *testing.T) { t.Error("<i>no</i>\n```") })
    }
    func TestLater(t *testing.T) { t.Skip() }
    func TestNeverRun(t *testing.T) {}
    func BenchmarkCart(b *testing.B) {})");
  }
};

TEST_F(Spec, AConditionFollowsWhenUnlessItHasAWordOfItsOwn) {
  box.write("p_test.go", R"(package p
    type CartTestSuite struct{}
    func (s *CartTestSuite) TestTotal(t *testing.T) {
      t.When("the cart is empty", func(t *T) { t.It("is zero", func(t *T) {}) })
      t.When("With a coupon", func(t *T) {})
      t.When("withdrawn", func(t *T) {})
    })");
  EXPECT_THAT(assay({"spec"}).output,
              testing::AllOf(HasSubstr("· when the cart is empty\n"), HasSubstr("· is zero"),
                             HasSubstr("· With a coupon"), HasSubstr("· when withdrawn")));
}

TEST_F(Spec, ReadsAsWordsWithVerdictsAndTotals) {
  run({"--grep", "Cart|Later"});
  const Answer text = assay({"spec"});
  EXPECT_EQ(text.code, 0);
  EXPECT_EQ(text.output, R"(✗ example.com/p
  ✗ Cart
    ✓ Add item
    ✗ </script><b>*x*\x1b[2J (failed)
        <i>no</i>
        ```
        at p_test.go:7
  ↷ Later (skipped)
  · Never run (not run)

1 passed, 1 failed, 1 skipped, 1 not run
)");
  box.edit("p_test.go", "TestNeverRun", "TestNew");
  EXPECT_THAT(assay({"spec", "--grep", "AddItem"}).output,
              testing::EndsWith("✓ Add item (stale)\n\n1 passed, 0 failed (1 stale)\n"));
  EXPECT_EQ(assay({"spec", "--grep", "nothing"}).code, 3);
  EXPECT_THAT(assay({"spec", "--format", "pdf"}).errors, HasSubstr("--format must be text,"));
}

TEST_F(Spec, ANameThatWasAStringStaysAsWritten) {
  box.edit("p_test.go", "TestAddItem", "McDonald");
  EXPECT_THAT(assay({"spec"}).output, HasSubstr("· McDonald (not run)"));
}

TEST_F(Spec, NamesAndMessagesStayTextInEveryFormat) {
  run();
  EXPECT_THAT(assay({"spec", "--format", "markdown"}).output,
              HasSubstr(R"(  - ✗ \</script\>\<b\>\*x\*\\x1b\[2J (failed)

        <i>no</i>
        ```
)"));
  const std::string html = assay({"spec", "--format", "html"}).output;
  EXPECT_THAT(html, Not(testing::ContainsRegex("<b>|<i>|(src|href)=")));
  EXPECT_THAT(html, HasSubstr("&lt;/script>"));

  const Json json = Json::parse(assay({"spec", "--format", "json"}).output).value();
  EXPECT_EQ(json["totals"]["passed"].integer(), 2);
  const Json row =
      json["projects"].items().at(0)["children"].items().at(0)["children"].items().at(1);
  EXPECT_EQ(row["title"].text(), "</script><b>*x*\x1b[2J");
  EXPECT_EQ(place(row), box.place_of("p_test.go", "</script>"));
}

TEST_F(Spec, AFailureFollowsItsLineThroughEditsAndRenames) {
  write_package("", R"(func check(t *testing.T) {
      t.Error("in a helper")
    }
    func TestHelped(t *testing.T) { check(t) }
    func TestFirst(t *testing.T) {
      t.Fatal("twice")
    }
    func TestSecond(t *testing.T) {
      t.Fatal("twice")
    })");
  run();
  const auto places = [&] {
    Strings found;
    for (const Json& test :
         assay({"spec", "--json"}).json()["projects"].items().at(0)["children"].items()) {
      found.push_back(place(test["failedAt"]));
    }
    return join(found, " ");
  };
  EXPECT_EQ(places(), "p_test.go:6 p_test.go:10 p_test.go:13");
  box.edit("p_test.go", "func check", "\n\n\nfunc check");
  EXPECT_EQ(places(), "p_test.go:9 p_test.go:13 p_test.go:16");
  box.edit("p_test.go", "TestSecond(t *testing.T) {", "TestSecond(t *testing.T) {\n");
  box.write("q_test.go", "\xEF\xBB\xBF" + replace_all(box.read("p_test.go"), "\n", "\r\n"));
  box.remove("p_test.go");
  EXPECT_EQ(places(), "q_test.go:9 q_test.go:13 q_test.go:17");
  box.edit("q_test.go", "in a helper", "changed");
  EXPECT_EQ(places(), "q_test.go:11 q_test.go:13 q_test.go:17");
  box.edit("q_test.go", "twice", "once");
  EXPECT_EQ(places(), "q_test.go:11 q_test.go:13 q_test.go:17");
  box.edit("q_test.go", "TestFirst(t *testing.T) {", "TestFirst(t *testing.T) {\n");
  EXPECT_EQ(places(), "q_test.go:11 q_test.go:12 q_test.go:18");
}

TEST_F(Spec, ABuildErrorIsShownOnce) {
  box.write("p.go", "package p\nvar _ = missing");
  run();
  for (const char* format : {"text", "markdown"}) {
    const std::string text = assay({"spec", "--format", format}).output;
    EXPECT_THAT(text, HasSubstr("at p.go:2"));
    EXPECT_EQ(text.find("undefined: missing"), text.rfind("undefined: missing")) << text;
  }
}

using JavaScriptSpec = NodeTest;

TEST_F(JavaScriptSpec, AFailureHasItsValuesAndItsPlace) {
  box.write("package.json", R"({"scripts": {"test": "mocha"}})");
  box.write("test/a.js", R"(const { deepStrictEqual } = require("assert");
    it("short", () => deepStrictEqual([1], [2]));
    it("long", () => deepStrictEqual([...Array(30).keys(), "b"], [...Array(30).keys(), "a"]));)");
  run();
  for (const char* format : {"text", "markdown"}) {
    EXPECT_THAT(
        assay({"spec", "--format", format}).output,
        testing::AllOf(testing::ContainsRegex(
                           "expected: \\[\\s+2\\s+]\\s+actual: +\\[\\s+1\\s+]\\s+at test/a.js:2"),
                       testing::ContainsRegex("- +'a'\\s+\\+ +'b'")));
  }
}

}  // namespace
}  // namespace assay::test
