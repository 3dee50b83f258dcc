#include <gmock/gmock.h>

#include "support/assay.hpp"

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

}  // namespace
}  // namespace assay::test
