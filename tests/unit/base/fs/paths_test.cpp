#include "base/fs/paths.hpp"

#include <gmock/gmock.h>
#include <filesystem>

namespace assay {
namespace {

TEST(Paths, TheWayBetweenTwoIsThatOfTheStandardLibrary) {
  const std::array paths{".", "a", "ab", "a/b", "a/b/c", "a/bc", "b/a"};
  for (const char* folder : paths) {
    for (const char* path : paths) {
      EXPECT_EQ(relative_path(path, folder),
                normal_path(std::filesystem::path(path).lexically_relative(folder).string()))
          << path << " from " << folder;
    }
  }
  EXPECT_EQ(relative_path("/a/b", "a"), "/a/b");
}

}  // namespace
}  // namespace assay
