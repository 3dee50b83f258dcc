// Benchmarks and fuzzing through `assay serve`.
#include <gmock/gmock.h>

#include "support/language_client.hpp"
#include "support/measuring.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::Contains;
using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::Not;

class ServerMeasuring : public MeasuringTest {
 protected:
  [[nodiscard]] std::unique_ptr<LanguageClient> open_editor() const {
    auto client = std::make_unique<LanguageClient>(command({"serve"}));
    client->initialize();
    client->open("p_test.go", box.read("p_test.go"));
    return client;
  }

  static JsonObject in_mode(std::string_view mode) {
    return JsonObject().number("run", 1).text("mode", mode);
  }
};

TEST_F(ServerMeasuring, AResultStandsAboveItsFunctionAcrossRestarts) {
  write_cost(100);
  auto client = open_editor();
  EXPECT_THAT(client->lenses("p_test.go"), ElementsAre(Key("5x 5"), Key("Bench 5")));
  client->execute(client->lenses("p_test.go").at("5x 5"));
  client->execute(client->lenses("p_test.go").at("5x 5"));
  EXPECT_THAT(client->lenses("p_test.go"),
              Contains(Key(AllOf(HasSubstr("100ns/op ± 1.6%"), Not(HasSubstr(" vs "))))));

  commit_all();
  write_cost(150);
  client->request("assay/run", in_mode("bench").text("againstRef", "HEAD"));
  client = open_editor();
  EXPECT_THAT(client->lenses("p_test.go"), Contains(Key(HasSubstr("+50.0% vs HEAD"))));
  const Json hover =
      client->request("textDocument/hover",
                      client->document("p_test.go").raw("position", R"({"line":4,"character":6})"));
  EXPECT_THAT(hover["contents"].dump(), HasSubstr("last 3 runs: 100ns ▁▁█ 150ns"));
}

TEST_F(ServerMeasuring, ABreachedGateIsAWarningUntilTheCodeChanges) {
  write_cost(100);
  box.write(".gotest.yml", "bench: {baseline: base.json, gate: 10}");
  const auto client = open_editor();
  client->request("assay/run", in_mode("bench").flag("save", true));
  write_cost(120);
  client->request("assay/run", in_mode("bench").flag("against", true));
  const Strings& warnings = client->diagnostics[client->uri("p_test.go")];
  client->await([&] { return !warnings.empty(); });
  EXPECT_THAT(warnings, ElementsAre(HasSubstr("20.0% slower than baseline, past the gate of 10%")));
  client->request("assay/run", in_mode("bench").number("count", 1).text("save", "one.json"));
  client->follow_all();
  EXPECT_EQ(warnings.size(), 1);
  write_cost(101);
  client->await([&] { return warnings.empty(); });
  EXPECT_THAT(client->refusal("assay/run", in_mode("bench").number("count", 1)),
              HasSubstr("too few samples for a gate"));
  EXPECT_THAT(client->refusal("assay/run", in_mode("bench").number("count", 0)),
              HasSubstr("count"));
}

TEST_F(ServerMeasuring, AProfileIsServedOnLoopbackUntilTheServerEnds) {
  write_cost(100);
  const auto client = open_editor();
  client->request("assay/run", in_mode("bench").text("profile", "mem"));
  std::string address;
  for (const Json& each : client->messages) {
    const std::string text = each["params"]["message"].text();
    address = text.starts_with("See ") ? text.substr(4) : address;
  }
  ASSERT_THAT(address, testing::StartsWith("http://127.0.0.1:"));
  const Strings fetch{"node", "-e", "fetch(process.argv[1]).then((r) => console.log(r.status))",
                      address};
  EXPECT_EQ(other(fetch).output, "200\n");
  client->server.close_input();
  client->server.wait();
  EXPECT_NE(other(fetch).code, 0);
}

TEST_F(ServerMeasuring, ACrasherGoesFromALensToASeed) {
  write_package("", R"(func FuzzA(f *testing.F) {
	f.Fuzz(func(t *testing.T, text string) { if len(text) > 3 { t.Fatal("too long") } })
})");
  const auto client = open_editor();
  const auto before = client->lenses("p_test.go");
  EXPECT_THAT(before, AllOf(Contains(Key("Run 5")), Contains(Key("Debug Seeds 5")),
                            Not(Contains(Key(HasSubstr("Promote"))))));
  EXPECT_EQ(client->execute(before.at("Fuzz 5"))["failed"].integer(), 1);
  EXPECT_EQ(client->request("assay/triage")["crashers"].items().at(0)["cause"].text(), "too long");

  const Json lens = client->lenses("p_test.go").at("Promote 1 Crasher 5");
  client->edit("p_test.go", 1, 0, 0, " ");
  EXPECT_THAT(client->execute(lens)["crashers"].dump(), HasSubstr("unsaved changes"));
  client->edit("p_test.go", 1, 0, 1, "");
  EXPECT_EQ(place(client->execute(lens)["crashers"].items().at(0)), "p_test.go:6");
  EXPECT_THAT(client->request("assay/triage")["crashers"].items(), IsEmpty());
  EXPECT_THAT(client->refusal("assay/run", in_mode("fuzz").text("for", "soon")), HasSubstr("soon"));
}

}  // namespace
}  // namespace assay::test
