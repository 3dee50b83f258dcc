#include <gtest/gtest.h>

#include <random>

#include "ecosystems/go/scan/scanner.hpp"
#include "ecosystems/javascript/scan/scanner.hpp"

namespace assay::test {
namespace {

using Scanner = FileScan (*)(const std::string&, std::string_view, syntax::Memory*);

/// Types pieces at random places, and takes each edit back after a few more.
void expect_same_scans(Scanner scan, const std::string& file, const std::string& original) {
  constexpr std::array k_pieces{"x", "\n", "é", " ", "{", "\"", "/* */", ")", "\n\n"};
  std::mt19937 random(7);
  syntax::Memory memory;
  std::string text;
  int compared = 0;
  for (int edit = 0; edit < 600; ++edit) {
    text = edit % 3 == 0 ? original : text;
    text.replace(random() % text.size(), random() % 2, k_pieces.at(random() % k_pieces.size()));
    memory.turn();
    const FileScan remembered = scan(file, text, &memory);
    // A parser may recover from an error in more than one way.
    if (const FileScan fresh = scan(file, text, nullptr); fresh.parsed) {
      ++compared;
      const bool has_same_tests = std::ranges::equal(remembered.declarations, fresh.declarations);
      ASSERT_TRUE(has_same_tests && remembered.parsed) << text;
    }
  }
  EXPECT_GT(compared, 100);
}

TEST(SyntaxMemory, AScanAfterAnEditEqualsAFreshOne) {
  expect_same_scans(javascript::scan_file, "a.test.ts", R"(describe("outer suite", () => {
  it("has a rather long title", () => { const some_value: number = 1; });
  describe("inner suite", () => { it("has another long title", async () => {}); });
});
)");
  expect_same_scans(go::scan_test_file, "a_test.go", R"(package a
func TestFirst(t *testing.T) { t.Run("has a rather long title", nil) }
func TestSecond(t *testing.T) {
  for _, name := range []string{"the first of the rows", "the second of the rows"} { t.Run(name, nil) }
}
)");
}

}  // namespace
}  // namespace assay::test
