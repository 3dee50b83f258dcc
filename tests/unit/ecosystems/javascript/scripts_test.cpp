#include "ecosystems/javascript/project/scripts.hpp"

#include <gtest/gtest.h>

#include "ecosystems/javascript/project/test_command.hpp"

namespace assay::javascript {
namespace {

TEST(ScriptSteps, AreTheCommandsOfAChain) {
  EXPECT_EQ(steps_of("a && b | c &&d 2>&1"), (Strings{"a", "b | c", "d 2>&1"}));
  EXPECT_EQ(steps_of(R"(a "x && y" '&& z' && b $(c && d) `e && f`)"),
            (Strings{R"(a "x && y" '&& z')", "b $(c && d) `e && f`"}));
  EXPECT_EQ(steps_of("(cd x && a) && b test/{c,d}.js"),
            (Strings{"(cd x && a)", "b test/{c,d}.js"}));
}

TEST(ScriptSteps, AnythingElseStaysWhole) {
  for (const char* script :
       {"a && b || c", "a; b && c", "a & b && c", "a # && b", "if a && b; then c; fi", "a &&",
        "a &&\nb; c", R"sh(echo "$(a "x && y")" && b)sh", "cat <<E && a"}) {
    EXPECT_EQ(steps_of(script), Strings{script});
  }
}

TEST(ScriptSteps, OnlyWhatSurelyChecksIsACheck) {
  for (const char* step : {"eslint .", "npx prettier --check .", "tsc -p . --noEmit",
                           "A='b c' cross-env xo", "c8 check-coverage"}) {
    EXPECT_EQ(role_of(step, "test"), Role::check) << step;
  }
  for (const char* step : {"node check.js", "./eslint-rules.sh", "eslint . | tee log",
                           "mocha test/eslint", "npm install", "yarn jest", "run-p serve unit"}) {
    EXPECT_EQ(role_of(step, "test"), Role::other) << step;
  }
  EXPECT_EQ(role_of("node rules.js", "test:lint"), Role::check);
  EXPECT_EQ(role_of("mocha rules.js", "test:lint"), Role::other);
  EXPECT_EQ(role_of("node test/lint.test.js", "test:lint"), Role::other);
  EXPECT_EQ(role_of("cd src; cp a b", "build"), Role::other);
  EXPECT_EQ(role_of("tsc", "lint"), Role::build);
  EXPECT_EQ(role_of("c8 ava", "test"), Role::runner);
  EXPECT_EQ(role_of("npm test --workspaces", "test"), Role::call);
}

TEST(ScriptSteps, APlaceholderOrAnotherEcosystemsCommandIsNoTestScript) {
  const auto has = [](std::string_view scripts) {
    return has_test_script(Json::parse(fmt::format(R"({{"scripts":{{{}}}}})", scripts)).value());
  };
  EXPECT_FALSE(has(R"("test":"echo \"Error: no test specified\" && exit 1")"));
  EXPECT_FALSE(has(R"("test":"tsc && npm run all","all":"assay run")"));
  EXPECT_FALSE(has(R"("test":"go test ./...")"));
  EXPECT_TRUE(has(R"("test":"echo start && ava")"));
  EXPECT_TRUE(has(R"("test":"make test")"));
}

}  // namespace
}  // namespace assay::javascript
