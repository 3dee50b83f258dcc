#include <gmock/gmock.h>

#include "engine/workspace/config.hpp"

namespace assay::test {
namespace {

using namespace std::chrono_literals;
using testing::ElementsAre;
using testing::HasSubstr;

TEST(Config, IsReadAsUsersSaveIt) {
  const Config config = parse_config(
                            "\xEF\xBB\xBFtimeout = \"2m\"\r\n\r\njobs = 3\r\n[env]\r\nA = \"b\"\r\n"
                            "[go]\r\ntags = [\"x\", \"y\"]\r\n[cmake]\r\nisolate = true")
                            .value();
  EXPECT_EQ(config.timeout, 2min);
  EXPECT_EQ(config.jobs, 3);
  EXPECT_EQ(config.environment.at("A"), "b");
  EXPECT_THAT(config.ecosystems.at("go").get<Strings>("tags"), ElementsAre("x", "y"));
  EXPECT_TRUE(config.ecosystems.at("cmake").get<bool>("isolate"));
}

TEST(Config, EachMistakeGetsItsLineAndItsRemedy) {
  const std::string deep = "a = " + std::string(100'000, '[');
  for (const auto& [text, message] : std::initializer_list<std::pair<std::string, const char*>>{
           {"\ntimeout = 30", ":2: timeout must be a duration in quotes"},
           {"timeout = \"30\"", ":1: '30' is not a duration"},
           {"timout = \"1s\"",
            ":1: unknown key 'timout': use one of exclude, affects_nothing, timeout"},
           {"jobs = 0", "jobs must be a whole number from 1"},
           {"retries = 1.5", "retries must be a whole number from 0"},
           {"go = 1", "go must be a section"},
           {"[go]\ntags = \"x\"", ":2: go.tags must be a list of strings"},
           {"[go]\ntag = []", ":2: unknown key 'go.tag': use one of tags, race, flags"},
           {"[env]\nA = 1", ":2: env.A must be a string"},
           {"[go", ":1: this is not valid TOML"},
           {"[$", ":1: this is not valid TOML"},
           {"[[#", ":1: this is not valid TOML"},
           {"délai = 1", ":1: this is not valid TOML"},
           {deep, "this is not valid TOML"}}) {
    const auto config = parse_config(text);
    EXPECT_THAT(config ? "accepted" : config.error().message, HasSubstr(message));
  }
}

}  // namespace
}  // namespace assay::test
