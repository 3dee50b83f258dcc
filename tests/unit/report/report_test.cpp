#include <gmock/gmock.h>

#include "base/text/json.hpp"
#include "base/text/json_object.hpp"
#include "report/run/live_panel.hpp"

namespace assay::test {
namespace {

using namespace std::chrono_literals;

TEST(JsonLine, AnyBytesMakeOneValidLine) {
  const std::string line = JsonObject()
                               .text("a", std::string("\"\\\n\0\x7f\xff é\u2028", 12))
                               .milliseconds("b", 1205us)
                               .line();
  EXPECT_EQ(line, R"({"a":"\"\\\n\u0000\u007f\ufffd é\u2028","b":1.205})"
                  "\n");
  EXPECT_EQ(Json::parse(line).value()["b"].number(), 1.205);
}

TEST(LivePanel, ShowsRunningLeavesOldestFirstAndMarksTheSlow) {
  Node package{.label = "p"};
  Node parent{.label = "Parent", .parent = &package};
  const Node slow{.label = "slow\x1b", .parent = &parent};
  const Node other{.label = "a project with a very long name indeed"};
  const Style style;
  LivePanel panel(style);
  const Clock::time_point start;
  panel.begin(other, "building", start + 5s);
  panel.begin(parent, "", start);
  panel.begin(slow, "", start);
  EXPECT_EQ(
      panel.draw("so far", start + 6s, {40, 24}),
      "\nso far\n   6.0s SLOW p > Parent > slow\\x1b\n   1.0s building a project with a very…\n");
  EXPECT_EQ(panel.erase(), "\r\x1b[4A\x1b[J");
  EXPECT_EQ(panel.erase(), "");
}

}  // namespace
}  // namespace assay::test
