#include "server/text_document.hpp"

#include <gtest/gtest.h>

namespace assay::test {
namespace {

using server::offset_of;

TEST(TextDocument, PositionsCountUtf16UnitsAndEveryKindOfLineEnd) {
  const std::string_view text = "é🙂x\r\nb\rc\nd";
  EXPECT_EQ(text.substr(offset_of(text, 0, 3), 1), "x");
  EXPECT_EQ(offset_of(text, 0, 2), offset_of(text, 0, 1));
  EXPECT_EQ(text.substr(offset_of(text, 0, 99), 2), "\r\n");
  EXPECT_EQ(text.substr(offset_of(text, 2, 0)), "c\nd");
  EXPECT_EQ(offset_of(text, 99, 99), text.size());
  EXPECT_EQ(offset_of(text, -1, -1), 0);
  EXPECT_EQ(server::range_of_line("a\n\t 🙂x\r\n", 2).json(), server::range_on(2, 2, 5).json());
}

TEST(TextDocument, UrisNameAnyPath) {
  const std::string path = "/a b/é#?%20/c";
  EXPECT_EQ(server::path_of_uri(server::uri_of_path(path)), path);
  EXPECT_EQ(server::path_of_uri("file:/a/"), "/a");
  EXPECT_EQ(server::path_of_uri("file://elsewhere/a"), std::nullopt);
  EXPECT_EQ(server::path_of_uri("untitled:1"), std::nullopt);
}

}  // namespace
}  // namespace assay::test
