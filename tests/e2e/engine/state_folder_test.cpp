// Whose the state folder is, and what may be in it. tests/conformance/cases/safety has more.
#include <gmock/gmock.h>
#include <filesystem>

#include "base/fs/paths.hpp"
#include "support/assay.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;
using testing::IsEmpty;
using testing::SizeIs;

class StateSafety : public GoTest {
 protected:
  StateSafety() { write_package("", R"(func TestA(t *testing.T) { t.Fail() })"); }

  /// Everything below the state folder, parents first.
  [[nodiscard]] Strings state_entries() const {
    Strings paths;
    for (const auto& entry : std::filesystem::recursive_directory_iterator(box.path(".assay"))) {
      paths.push_back(shorten_path(entry.path().string(), box.path()));
    }
    return paths;
  }

  Sandbox outside;
};

TEST_F(StateSafety, ABinaryThatCameWithACloneIsNeverRun) {
  ASSERT_EQ(run().code, 1);
  int swapped = 0;
  for (const std::string& path : state_entries()) {
    if (is_program(box.path(path))) {
      box.write_script(path, fmt::format("touch '{}'", outside.path("ran")));
      ++swapped;
    }
  }
  ASSERT_EQ(swapped, 1);
  git({"init", "-q"});
  git({"add", "--force", "."});
  const Answer answer = run();
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"TestA", "failed"}}));
  EXPECT_THAT(answer.errors, HasSubstr("git tracks it"));
  EXPECT_FALSE(outside.exists("ran"));
  EXPECT_EQ(assay({"doctor"}).code, 2);
}

TEST_F(StateSafety, NoEntryOfItIsFollowedIfItIsALink) {
  write_package(R"("fmt"; "strings")", R"(func TestA(t *testing.T) {
    fmt.Println(strings.Repeat("long\n", 300000)); t.Fail() })");
  run();
  const Strings entries = state_entries();
  ASSERT_GT(entries.size(), 6);
  outside.write("folder/old", "precious");
  std::filesystem::last_write_time(
      outside.path("folder/old"),
      std::filesystem::file_time_type::clock::now() - std::chrono::days(9));
  ASSERT_TRUE(move_path(box.path(".assay"), cache.path("whole")));
  for (const std::string& entry : entries) {
    ASSERT_EQ(other({"cp", "-a", cache.path("whole"), ".assay"}).code, 0);
    const char* target = is_folder(box.path(entry)) ? "folder" : "folder/old";
    box.remove(entry);
    ASSERT_TRUE(make_symbolic_link(outside.path(target), box.path(entry)));
    EXPECT_EQ(run().verdicts(), (Verdicts{{"TestA", "failed"}})) << entry;
    ASSERT_THAT(list_folder(outside.path("folder")), SizeIs(1)) << entry;
    ASSERT_EQ(outside.read("folder/old"), "precious") << entry;
    box.remove(".assay");
  }
}

TEST_F(StateSafety, AFolderOfTheUsersIsNotTakenForItsName) {
  box.write(".assay/notes.txt", "mine");
  EXPECT_THAT(run().errors, HasSubstr("it holds other files"));
  EXPECT_THAT(state_entries(), testing::ElementsAre(".assay/notes.txt"));
}

TEST_F(StateSafety, NoVariablesValueIsKept) {
  const std::string secret = "s3cr3t-of-the-user";
  for (const char* name : {"TOKEN", "CGO_CFLAGS", "GOPRIVATE", "CMAKE_TOKEN"}) {
    environment[name] = "-D" + secret;
  }
  environment["GOFLAGS"] = "-ldflags=-X=main.key=" + secret;
  box.write("assay.toml", fmt::format("[env]\nKEY = '{}'\n", secret));
  box.write("CMakeLists.txt",
            "project(c NONE)\nenable_testing()\nadd_test(NAME fine COMMAND true)");
  EXPECT_EQ(run().verdicts(), (Verdicts{{"TestA", "failed"}, {"fine", "passed"}}));
  // Go itself notes its flags in a binary.
  EXPECT_EQ(other({"grep", "-rlF", "--exclude=*.test", secret, ".assay", cache.path()}).output, "");
}

class CacheFolder : public AssayTest {
 protected:
  CacheFolder() {
    for (const char* workspace : {"one", "two"}) {
      box.write(join_path(workspace, "CMakeLists.txt"),
                "project(c NONE)\nenable_testing()\nadd_test(NAME fine COMMAND true)");
    }
  }

  [[nodiscard]] Strings build_folders() const {
    return expand_pattern(cache.path(), "assay/workspaces/*/builds/*/build");
  }
};

TEST_F(CacheFolder, ItGoesOnceItsStateFolderHasGoneAndTakesNothingElse) {
  cache.write("assay/workspaces/mine/owner", "/nowhere");
  ASSERT_EQ(run({"-C", "one"}).code, 0);
  const Strings first = build_folders();
  ASSERT_THAT(first, SizeIs(1));
  box.remove("one/.assay");
  ASSERT_EQ(run({"-C", "two"}).code, 0);
  EXPECT_THAT(build_folders(), testing::ElementsAre(testing::Ne(first[0])));
  ASSERT_EQ(run({"-C", "one"}).code, 0);
  EXPECT_THAT(build_folders(), SizeIs(2));
  EXPECT_TRUE(cache.exists("assay/workspaces/mine/owner"));
}

TEST_F(CacheFolder, ItIsInAStateFolderThatLiesOutsideTheWorkspace) {
  environment["ASSAY_STATE_DIR"] = box.path("state");
  ASSERT_EQ(run({"-C", "one"}).code, 0);
  EXPECT_THAT(expand_pattern(box.path(), "state/cache/builds/*/build"), SizeIs(1));
  EXPECT_THAT(build_folders(), IsEmpty());
}

TEST_F(CacheFolder, ItIsNeverInTheRepository) {
  git({"init", "-q"});
  environment["XDG_CACHE_HOME"] = box.path(".cache");
  environment["TMPDIR"] = cache.path();
  ASSERT_EQ(run({"-C", "one"}).code, 0);
  EXPECT_EQ(other({"find", ".", "-name", "CMakeCache.txt"}).output, "");
  EXPECT_THAT(expand_pattern(cache.path(), "assay.*/*/builds/*/build"), SizeIs(1));
}

}  // namespace
}  // namespace assay::test
