// The examples as other editors and systems save them.

#include <filesystem>

#include "support/assay.hpp"

namespace assay::test {
namespace {

class SavedFiles : public AssayTest {
 protected:
  /// With a byte order mark, CRLF, blanks at the ends of lines and blank lines at the end.
  void save_all_as_on_windows() const {
    for (const auto& entry : std::filesystem::recursive_directory_iterator(box.path())) {
      if (const std::string file = entry.path(); entry.is_regular_file()) {
        box.write(file, "\xEF\xBB\xBF" + replace_all(box.read(file), "\n", " \r\n") + "\r\n\r\n");
      }
    }
  }
};

TEST_F(SavedFiles, TheExamplesGiveTheSameTreeAndTheSameSmokeRun) {
  box.copy("examples");
  box.write("assay.toml", "# Settings\nexclude = [\"go/money\"]\n");
  box.write("bible-extension/smoke.corpus.json", "{\n\"verseIds\": [45008028]\n}\n");
  const auto account = [&] {
    const Answer tree = list();
    const Answer smoke = assay({"smoke", "--json", "bible-extension"});
    EXPECT_GT(tree.lines("node").size(), 30) << tree.errors;
    EXPECT_EQ(smoke.code, 0) << smoke.errors;
    box.remove(".assay");
    return fmt::format("{}{}{} calls", tree.output, tree.errors,
                       smoke.json()["records"].items().size());
  };
  const std::string clean = account();
  save_all_as_on_windows();
  EXPECT_EQ(account(), clean);
}

}  // namespace
}  // namespace assay::test
