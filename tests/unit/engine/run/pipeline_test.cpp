#include "unit/engine/scripted.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::IsEmpty;

class Pipeline : public ScriptedTest {
 protected:
  Pipeline() { script.tests = {"pass1", "pass2", "fail"}; }
};

TEST_F(Pipeline, OnlyAChangedInputOrRecipeStartsABuildAndEveryRunRunsTheTests) {
  run();
  box.write("other", "1");
  EXPECT_EQ(run().size(), 3U);
  EXPECT_EQ(script.builds, 1);
  box.edit_covertly("source", "1", "2");
  run();
  EXPECT_EQ(script.builds, 2);
  box.write("assay.toml", "[env]\nFLAGS = '-O2'\n");
  run();
  run();
  EXPECT_EQ(script.builds, 3);
}

TEST_F(Pipeline, AFailedBuildErrsEachKnownTestAndARefusalErrsTheRun) {
  run();
  box.write("source", "2");
  script.build_problem = TestResult::errored(Reason::build, "no");
  EXPECT_EQ(run(), (Verdicts{{"pass1", "errored:build"},
                             {"pass2", "errored:build"},
                             {"fail", "errored:build"}}));
  EXPECT_THAT(script.launches, IsEmpty());

  box.write("source", "3");
  script.build_problem = Refusal{"not here"};
  EXPECT_EQ(run(), Verdicts());
  EXPECT_EQ(outcome.error().message, "not here");
}

TEST_F(Pipeline, TheSelectionIsResolvedAfterTheListing) {
  selection.selectors = {{.text = "script:.::pass2"}, {.text = "script:.::none"}};
  EXPECT_EQ(run(), (Verdicts{{"pass2", "passed"}}));
  EXPECT_FALSE(script.batches.front().everything);
  ASSERT_EQ(outcome->unmatched.size(), 1U);
  EXPECT_EQ(outcome->unmatched.front().text, "script:.::none");
}

TEST_F(Pipeline, DiscoveryRunsNothing) {
  options.only_discover = true;
  EXPECT_EQ(run(), Verdicts());
  EXPECT_THAT(script.launches, IsEmpty());
}

TEST_F(Pipeline, FocusSkipsTheOthersOfItsScopeUnlessItIsForbidden) {
  script.tests.emplace_back("pass3");
  script.markings = {{"pass1", {.levels = {{.scope = "a", .is_focused = true}}}},
                     {"fail", {.levels = {{.scope = "a"}}}},
                     {"pass2", {.levels = {{.scope = "b"}}}},
                     {"pass3", {.exclusion = "later"}}};
  EXPECT_EQ(
      run(),
      (Verdicts{
          {"pass1", "passed"}, {"fail", "skipped"}, {"pass2", "passed"}, {"pass3", "skipped"}}));
  EXPECT_THAT(script.launches, ElementsAre("pass1 pass2"));
  options.forbid_focus = true;
  EXPECT_EQ(
      run(),
      (Verdicts{
          {"pass1", "failed"}, {"fail", "failed"}, {"pass2", "passed"}, {"pass3", "skipped"}}));
  EXPECT_THAT(script.launches, ElementsAre("pass2 fail"));
}

struct CountingRecipe final : SessionRecipe {
  CountingRecipe() { keys = {.name = "counting", .lasts = true}; }

  Task<Result<>> launch(Session& /*session*/) const override {
    ++launches;
    co_return Result<>();
  }
  Task<Result<>> wake(Session& /*session*/, bool /*code_has_changed*/) const override {
    co_return Result<>();
  }

  mutable int launches = 0;
};

Task<Result<>> answer_query(bool succeeds, Session& /*session*/) {
  co_return succeeds ? Result<>() : fail("no");
}

TEST_F(Pipeline, ASessionServesFurtherQueriesOnlyUntilOneFails) {
  const auto recipe = std::make_shared<CountingRecipe>();
  for (const bool succeeds : {true, true, false, true}) {
    script.queries.push_back(
        {recipe, std::chrono::minutes(1), std::bind_front(answer_query, succeeds)});
  }
  run();
  EXPECT_EQ(recipe->launches, 2);
}

}  // namespace
}  // namespace assay::test
