#include "base/git/repository.hpp"

#include <gmock/gmock.h>

#include "base/git/ignored_folders.hpp"
#include "support/child.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

class GitRepository : public testing::Test {
 protected:
  GitRepository() {
    environment["HOME"] = home.path();
    environment.erase("XDG_CONFIG_HOME");
  }

  // NOLINTNEXTLINE(modernize-use-nodiscard): it is run for effect too.
  std::string git(Strings arguments) const {
    arguments.insert(arguments.begin(), {"git", "-c", "user.name=a", "-c", "user.email=a@b"});
    const Finished ended = Child({std::move(arguments), box.path(), environment}).wait();
    EXPECT_EQ(ended.code, 0) << ended.errors;
    return ended.output;
  }

  void expect_what_git_tracks(const std::string& top) const {
    const auto repository = Repository::around(box.path(top) + "/a/missing");
    ASSERT_TRUE(repository);
    for (const char* path : {".assay", ".assay-x", "a", "a/b", "a/b.c", "a/b/c", "a/b0", "a/c", "é",
                             "many/999", "many/1000", "new", "untracked", "z", "zz"}) {
      EXPECT_EQ(repository && repository->tracks(box.path(top) + "/" + path),
                !git({"-C", top, "ls-files", "--", path}).empty())
          << path;
    }
  }

  Sandbox box;
  Sandbox home;
  Environment environment = own_environment();
};

TEST_F(GitRepository, TracksWhatGitListsInEveryFormOfTheIndex) {
  for (const std::string hash : {"sha1", "sha256"}) {
    for (const std::string& file : Strings{".assay-x/y", "a/b.c", "a/b/c", "a/b0/d", "é/f", "z",
                                           "a/" + std::string(200, 'l')}) {
      box.write(fmt::format("{}/{}", hash, file), "");
    }
    // The index is then read in several pieces.
    for (int number = 0; number < 1000; ++number) {
      box.write(fmt::format("{}/many/{}", hash, number), "");
    }
    git({"init", "-q", "--object-format", hash, hash});
    git({"-C", hash, "add", "."});
    git({"-C", hash, "commit", "-qm", "all"});
    box.write(hash + "/untracked", "");
    box.write(hash + "/new", "");
    for (const Strings& change : {Strings{"status"},
                                  {"add", "--intent-to-add", "new"},
                                  {"update-index", "--index-version", "4"},
                                  {"update-index", "--split-index"}}) {
      Strings arguments{"-C", hash};
      append(arguments, change);
      git(arguments);
      SCOPED_TRACE(join(arguments, " "));
      expect_what_git_tracks(hash);
    }
    git({"-C", hash, "worktree", "add", "-q", "../linked-" + hash});
    expect_what_git_tracks("linked-" + hash);
  }
}

TEST_F(GitRepository, AFolderIsIgnoredByAnyOfGitsRulesUnlessItHasATrackedFile) {
  git({"init", "-q"});
  box.write(".gitignore", "by-project/\nforced/\n");
  box.write(".git/info/exclude", "by-clone\n");
  home.write(".gitconfig", "[core]\n\texcludesFile = ~/mine\n");
  home.write("mine", "by-user\n");
  box.write("forced/a", "");
  git({"add", "--force", "forced/a"});
  IgnoredFolders ignored(box.path(), environment);
  EXPECT_EQ(ignored.around("by-project/a/b"), "by-project");
  EXPECT_EQ(ignored.around("src/by-clone"), "src/by-clone");
  EXPECT_EQ(ignored.around("by-user/a"), "by-user");
  EXPECT_EQ(ignored.around("forced"), "");
  EXPECT_EQ(ignored.around("src"), "");
}

}  // namespace
}  // namespace assay::test
