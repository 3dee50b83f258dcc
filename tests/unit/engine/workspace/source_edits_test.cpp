#include "engine/workspace/source_edits.hpp"

#include <gmock/gmock.h>

#include "support/sandbox.hpp"

namespace assay {
namespace {

TEST(SourceTexts, AFileThatChangedSinceItWasReadStopsEveryEdit) {
  const test::Sandbox box;
  SourceTexts texts(box.path());
  Edits edits;
  for (const char* file : {"a", "b"}) {
    box.write(file, "one");
    ASSERT_TRUE(texts.read(file));
    edits[file] = {{0, 0, "F_"}};
  }
  box.edit_covertly("b", "one", "two");
  EXPECT_THAT(texts.apply(edits).error().message,
              testing::HasSubstr("has changed since it was read"));
  EXPECT_EQ(box.read("a") + box.read("b"), "onetwo");
  EXPECT_EQ(list_folder(box.path()).size(), 2U);
}

}  // namespace
}  // namespace assay
