// What users stored with a release opens, whole, in every later one.
#include <gmock/gmock.h>

#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

/// Each folder of tests/fixtures/released is what one format version wrote.
class Released : public GoTest, public testing::WithParamInterface<std::string> {
 protected:
  Released() {
    stored.copy("tests/fixtures/released/" + GetParam());
    box.copy("tests/fixtures/released/" + GetParam() + "/workspace");
  }

  void expect_the_same_listing() const {
    const Answer listed = list({"--history"});
    EXPECT_EQ(listed.errors, "");
    EXPECT_EQ(listed.output, stored.read("list.jsonl"));
  }

  Sandbox stored;
};

Strings released_formats() {
  Strings names;
  for (const FolderEntry& entry : list_folder(source_path("tests/fixtures/released"))) {
    names.push_back(entry.name);
  }
  return names;
}

INSTANTIATE_TEST_SUITE_P(, Released, testing::ValuesIn(released_formats()),
                         [](const auto& info) { return replace_all(info.param, "-", "_"); });

TEST_P(Released, ItsStoreOpensWholeAndTakesNewResults) {
  box.write(".assay/store.db", stored.read("store.db"));
  expect_the_same_listing();
  EXPECT_EQ(assay({"doctor"}).code, 0);
  const auto history = [&] { return list({"--history"})["TestTotal"]["history"].items().size(); };
  const std::size_t before = history();
  EXPECT_EQ(run({"--failed"}).verdicts().at("TestTotal > one item + shipping"), "failed");
  run();
  EXPECT_GT(history(), before);
}

TEST_P(Released, ItsStoreOpensInAFolderThatTheUserNamed) {
  box.write("state/store.db", stored.read("store.db"));
  box.write("state/notes.txt", "mine");
  environment["ASSAY_STATE_DIR"] = "state";
  expect_the_same_listing();
  EXPECT_EQ(box.read("state/notes.txt"), "mine");
  EXPECT_FALSE(box.exists("state/.gitignore"));
}

TEST_P(Released, TheCopyOfARevisionLeavesItsStateFolder) {
  box.write(".assay/store.db", stored.read("store.db"));
  box.write(".assay/revision/commit", std::string(40, 'a'));
  box.write(".assay/revision/files/a.test.js", "");
  expect_the_same_listing();
  EXPECT_FALSE(box.exists(".assay/revision"));
}

TEST_P(Released, ItsResultsAreImported) {
  const Answer written{{.output = stored.read("results.jsonl")}};
  const Answer imported = assay({"import", "--json", stored.path("results.jsonl")});
  EXPECT_EQ(imported.verdicts(), written.verdicts());
  EXPECT_EQ(imported.totals(), written.totals());
}

TEST_P(Released, ItsBaselineIsComparedWithAndSavedOver) {
  environment["GOFLAGS"] = "-benchtime=100x";
  const std::string baseline = stored.path("baseline.json");
  const Json delta =
      assay({"bench", "--json", "--against", baseline})["BenchmarkParse"]["benchmark"]["delta"];
  EXPECT_TRUE(delta["oldNsPerOp"].is_number() && delta["pValue"].is_number()) << delta.dump();
  EXPECT_THAT(assay({"bench", "--save", baseline}).output, HasSubstr("Saved 1 benchmark"));
}

}  // namespace
}  // namespace assay::test
