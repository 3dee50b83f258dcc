#include "ecosystems/javascript/project/compile_steps.hpp"

#include <gtest/gtest.h>

namespace assay::test {
namespace {

/// The last word of each step: a script's name, or a command.
std::string steps_for(std::string_view scripts) {
  Strings names;
  const Json manifest = Json::parse(fmt::format(R"({{"scripts":{{{}}}}})", scripts)).value();
  for (const Strings& step : javascript::compile_steps("/nowhere", manifest, {})) {
    names.push_back(step.back());
  }
  return join(names, " | ");
}

TEST(CompileSteps, AreAllThatComesBeforeAFramework) {
  EXPECT_EQ(steps_for(R"("pretest":"esbuild a.ts --format=cjs","test":"mocha")"),
            "esbuild a.ts --format=cjs");
  EXPECT_EQ(steps_for(R"("test":"npm run test:unit","pretest:unit":"tsc","test:unit":"mocha")"),
            "tsc");
  EXPECT_EQ(steps_for(R"("test":"npm run unit","unit":"tsc && mocha && rm -r out")"), "tsc");
  EXPECT_EQ(steps_for(R"("test":"tsc -p tsconfig.mocha.json && mocha")"),
            "tsc -p tsconfig.mocha.json");
  EXPECT_EQ(steps_for(R"x("test":"tsc; mocha $(find out -name 'a&&b' ; echo)")x"), "tsc");
  EXPECT_EQ(steps_for(R"("test":"run-s gen unit","gen":"node gen.js","unit":"vitest run")"), "gen");
  EXPECT_EQ(steps_for(R"("test":"cd sub && tsc && mocha")"), "cd sub && tsc");
  EXPECT_EQ(steps_for(R"("test":"mocha","pretest:host":"tsc","test:host":"vscode-test",
                         "pretest:other":"tsc -b","test:other":"mocha other")"),
            "tsc");
}

TEST(CompileSteps, LeaveOutOnlyWhatDoesNothingButLint) {
  EXPECT_EQ(
      steps_for(
          R"("pretest":"npm run lint && npm run lint-and-build && prettier -c .","test":"mocha",
                         "lint":"eslint src","lint-and-build":"npm run lint && tsc")"),
      "lint-and-build");
}

}  // namespace
}  // namespace assay::test
