#include <gmock/gmock.h>

#include "engine/affected/input_hasher.hpp"
#include "support/sandbox.hpp"

namespace assay::test {
namespace {

class InputProbeTest : public testing::Test {
 protected:
  InputProbeTest() {
    box.write("p/a.go", "one");
    box.write("p/data/deep/x.txt", "x");
  }

  [[nodiscard]] InputHasher hasher() const { return {box.path(), box.path(".assay")}; }

  [[nodiscard]] InputRecord fingerprint(WallTime since = WallTime::max()) const {
    return hasher().fingerprint({{box.path("p"), Input::Shape::files_in, "!_test.go .go"},
                                 {box.path("p"), Input::Shape::pattern, "d*"},
                                 {box.path("go.work")}},
                                since, {});
  }

  Sandbox box;
};

TEST_F(InputProbeTest, SeesEveryKindOfChange) {
  for (const auto& change : std::initializer_list<std::function<void()>>{
           [&] { box.edit_covertly("p/a.go", "one", "two"); }, [&] { box.write("p/b.go", ""); },
           [&] { box.remove("p/b.go"); }, [&] { box.write("p/data/deep/y.txt", ""); },
           [&] { box.write("p/d2", ""); }, [&] { box.write("go.work", ""); }}) {
    const InputRecord before = fingerprint();
    ASSERT_TRUE(hasher().is_current(before));
    change();
    EXPECT_FALSE(hasher().is_current(before));
  }
}

TEST_F(InputProbeTest, IgnoresWhatIsNoInputAndWhatChangedBack) {
  const InputRecord before = fingerprint();
  box.write("p/a_test.go", "");
  box.write("p/notes.md", "");
  box.edit("p/a.go", "one", "two");
  box.edit("p/a.go", "two", "one");
  EXPECT_TRUE(hasher().is_current(before));
}

TEST_F(InputProbeTest, AnInputThatChangedDuringTheBuildIsNeverCurrent) {
  EXPECT_FALSE(hasher().is_current(fingerprint(WallTime())));
  InputRecord record = fingerprint();
  box.remove("p/a.go");
  box.write("p/placeholder", "");
  box.write("p/a.go", "one");
  hasher().recheck(record);
  EXPECT_FALSE(hasher().is_current(record));
}

}  // namespace
}  // namespace assay::test
