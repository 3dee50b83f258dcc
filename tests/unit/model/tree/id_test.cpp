#include <gmock/gmock.h>
#include <map>
#include <random>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"
#include "model/tree/id.hpp"

namespace assay::test {
namespace {

TEST(Id, IsReadable) {
  EXPECT_EQ(child_id(child_id(project_id({"go", "cart"}), "TestA", 2), "GET_/a:b", 1),
            "go:cart::TestA@2::GET_/a%3Ab");
}

TEST(Id, NoTwoPathsShareOne) {
  const Strings pieces{"", "a", ":", "::", "@", "@2", "%", "%3A", "\n", "\xff", "é", "/"};
  std::mt19937 random(1);
  const auto text = [&] {
    return pieces[random() % pieces.size()] + pieces[random() % pieces.size()];
  };
  std::map<std::string, Strings> paths;
  for (int trial = 0; trial < 20'000; ++trial) {
    const ProjectName project{"go", "p" + text()};
    Strings path{project.folder};
    std::string id = project_id(project);
    for (auto depth = random() % 3; depth > 0; --depth) {
      const int occurrence = 1 + static_cast<int>(random() % 2);
      id = child_id(id, path.emplace_back(text()), occurrence);
      path.push_back(std::to_string(occurrence));
    }
    ASSERT_EQ(paths.emplace(id, path).first->second, path);
    ASSERT_EQ(project_of(id), project);
    ASSERT_EQ(depth_of(id), path.size() / 2);
    ASSERT_EQ(printable(id), id);
  }
}

}  // namespace
}  // namespace assay::test
