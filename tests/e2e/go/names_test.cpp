#include <gmock/gmock.h>
#include <set>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::Contains;
using testing::HasSubstr;
using testing::IsSupersetOf;
using testing::Key;
using testing::Not;
using testing::StartsWith;

class GoNames : public GoFixtureTest {
 protected:
  [[nodiscard]] std::string at(std::string_view text) const {
    return box.place_of("names/names_test.go", text);
  }
};

TEST_F(GoNames, TheSourceGivesTheNamesThatGoWill) {
  const auto ids_in = [](const std::vector<Json>& lines) {
    std::set<std::string> ids{"go:names"};
    for (const Json& line : lines) {
      ids.insert(line["id"].text());
    }
    return ids;
  };
  const auto predicted = ids_in(list({at("func TestLiteral")}).lines("node"));
  const Answer answer = run({at("func TestLiteral")});
  EXPECT_EQ(predicted.size(), 25);
  EXPECT_EQ(ids_in(answer.lines("result")), predicted);
  const Verdicts ran = answer.verdicts();
  EXPECT_THAT(ran, IsSupersetOf({Key("TestLiteral > GET /a/b"), Key("TestLiteral > https://h/p"),
                                 Key("TestLiteral > #01"), Key("TestLiteral > é 世界 🎉")}));
}

TEST_F(GoNames, EveryOddNameRunsAloneByItsLineAndByItsId) {
  int count = 0;
  for (const Json& node : list({at("func TestLiteral")}).lines("node")) {
    if (node["path"].texts().size() < 3) {
      continue;
    }
    ++count;
    for (const Strings& selection : {Strings{place(node)}, Strings{"--id", node["id"].text()}}) {
      const Answer answer = run(selection);
      ASSERT_EQ(answer.totals(), "1 passed, 0 failed, 0 errored, 0 skipped") << node["id"].text();
      EXPECT_EQ(answer.lines("result").at(0)["id"].text(), node["id"].text());
    }
  }
  EXPECT_EQ(count, 23);
}

TEST_F(GoNames, ATableRowRunsByItsLineBeforeAnythingHasRun) {
  const Answer answer = run({at(R"(input: "abc")")});
  EXPECT_EQ(answer.code, 1);
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{"TestTable", "failed"}, {"TestTable > wrong row", "failed"}}));
  EXPECT_EQ(answer["TestTable > wrong row"]["message"].text(), "got 3, want 4");
  EXPECT_EQ(place(answer["TestTable > wrong row"]), at("got %d"));
  EXPECT_EQ(answer.totals(), "0 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_EQ(run({at("empty cart")}).code, 0);
  EXPECT_EQ(list({"names"}).verdicts().at("TestTable"), "failed");
}

TEST_F(GoNames, ANeighbourThatTheFilterLetsThroughDecidesNothing) {
  for (const char* name : {R"("a/b")", R"("c")"}) {
    const Answer answer = run({at(name)});
    EXPECT_EQ(answer.code, 0) << name;
    EXPECT_EQ(answer.totals(), "1 passed, 0 failed, 0 errored, 0 skipped") << name;
  }
  EXPECT_EQ(run({at(R"(t.Run("a", )")}).verdicts(),
            (Verdicts{{"TestShadow", "failed"}, {"TestShadow > a", "failed"}}));
}

TEST_F(GoNames, ComputedNamesAreLearnedKeptAndDropped) {
  run({at("func TestComputed")});
  const Answer listed = list({"names"});
  const Json inner = listed["TestComputed > GET_/item/1 > inner one"];
  EXPECT_EQ(place(inner), at("inner one"));
  EXPECT_EQ(listed["TestComputed > GET_/item/1"]["line"].integer(), 0);
  EXPECT_EQ(run({"--id", inner["id"].text()}).totals(), "1 passed, 0 failed, 0 errored, 0 skipped");

  box.edit("names/names_test.go", "range 2", "range 1");
  const Answer vanished = run({"--id", inner["id"].text()});
  EXPECT_EQ(vanished.code, 1);
  EXPECT_EQ(vanished.verdicts().at("TestComputed > GET_/item/1 > inner one"), "errored:not-run");
  run({at("func TestComputed")});
  EXPECT_THAT(list().verdicts(), Not(Contains(Key(StartsWith("TestComputed > GET_/item/1")))));
}

TEST_F(GoNames, AFailedParentRemovesNoChild) {
  run({at("func TestComputed")});
  box.edit("names/names_test.go", "for i := range 2", "t.FailNow(); for i := range 2");
  EXPECT_EQ(run({at("func TestComputed")}).verdicts(), (Verdicts{{"TestComputed", "failed"}}));
  EXPECT_EQ(list({"names"}).verdicts().at("TestComputed > GET_/item/1"), "passed (stale)");
}

TEST_F(GoNames, ASubtestBehindAnIfErrsOnlyWhenItIsSelectedItself) {
  EXPECT_EQ(run({at("func TestConditional")}).code, 0);
  EXPECT_EQ(run({"--grep", "TestConditional (always|never)"}).code, 0);
  for (const Strings& selection :
       {Strings{at(R"("never")")}, Strings{"--grep", "Conditional never"},
        Strings{at("func TestConditional"), at(R"("never")")}}) {
    const Answer answer = run(selection);
    EXPECT_EQ(answer.code, 1);
    EXPECT_EQ(answer.verdicts().at("TestConditional > never"), "errored:not-run");
  }
}

TEST_F(GoNames, OneNameInBothPackageVariantsIsTwoTests) {
  const Answer both = run({"twins"});
  EXPECT_EQ(both.verdicts(), (Verdicts{{"TestA", "passed"}, {"TestA@2", "failed"}}));
  EXPECT_EQ(place(both["TestA@2"]), "twins/a_external_test.go:5");
  const Answer internal = run({"twins/z_internal_test.go:5"});
  EXPECT_EQ(internal.verdicts(), (Verdicts{{"TestA", "passed"}}));
  EXPECT_EQ(internal.code, 0);
  EXPECT_EQ(run({"twins/a_external_test.go"}).verdicts(), (Verdicts{{"TestA@2", "failed"}}));
}

TEST_F(GoNames, EveryKindOfTestRunsAndNoBenchmarkDoes) {
  const Answer answer = run({"kinds"});
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"Test", "passed"},
                                         {"Test_u", "passed"},
                                         {"Test1", "passed"},
                                         {"TestÜ", "passed"},
                                         {"TestSkips", "skipped"},
                                         {"TestWorkingFolder", "passed"},
                                         {"TestShort", "passed"},
                                         {"TestParentFailsItself", "failed"},
                                         {"TestParentFailsItself > child", "passed"},
                                         {"Example_right", "passed"},
                                         {"Example_wrong", "failed"},
                                         {"FuzzSeeds", "failed"},
                                         {"FuzzSeeds > seed#0", "passed"},
                                         {"FuzzSeeds > seed#1", "failed"}}));
  EXPECT_EQ(answer.totals(), "9 passed, 3 failed, 0 errored, 1 skipped");
  EXPECT_EQ(answer["TestSkips"]["message"].text(), "not today");
  EXPECT_THAT(answer["Example_wrong"]["message"].text(), HasSubstr("got:\nhello\nwant:\ngoodbye"));
  const Answer listed = list({"kinds"});
  EXPECT_EQ(listed["BenchmarkNeverRuns"]["kind"].text(), "bench");
  EXPECT_EQ(listed["FuzzSeeds"]["kind"].text(), "fuzz");
  EXPECT_EQ(listed.verdicts().size(), answer.verdicts().size() + 2);
  EXPECT_EQ(run({"--grep", "BenchmarkNever"}).code, 3);
  EXPECT_EQ(run({"--id", "go:kinds::BenchmarkNeverRuns", "--id", "go:kinds::Test1"}).code, 3);
}

TEST_F(GoNames, SixteenThousandSubtestsAreCountedAndSelectedExactly) {
  EXPECT_EQ(run({"many"}).totals(), "15998 passed, 2 failed, 0 errored, 0 skipped");
  EXPECT_EQ(run({"--failed"}).totals(), "0 passed, 2 failed, 0 errored, 0 skipped");
  // No one argument can hold these names.
  EXPECT_EQ(run({"many", "--grep", "case_.*[1-9]$"}).totals(),
            "14400 passed, 0 failed, 0 errored, 0 skipped");
}

}  // namespace
}  // namespace assay::test
