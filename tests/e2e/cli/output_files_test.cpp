// The rule for files that an option names as an output. tests/conformance/cases/safety has more.
#include <gmock/gmock.h>
#include <filesystem>

#include "support/smoking.hpp"

namespace assay::test {
namespace {

using testing::AllOf;
using testing::HasSubstr;
using testing::StartsWith;

/// Each option, with the command that ends in it.
class OutputOption : public SmokeTest, public testing::WithParamInterface<Strings> {
 protected:
  OutputOption() {
    box.write("results.xml", R"(<testsuite><testcase name="a"/></testsuite>)");
    write_hover("", "console.log('up');");
  }

  [[nodiscard]] Finished write_to(const std::string& file) const {
    Strings arguments = GetParam();
    arguments.push_back(file);
    Child child(command(arguments));
    if (arguments.front() == "dev" && !child.take_output().empty()) {
      child.await_output(" passed");
      child.write("quit\n");
    }
    return child.wait();
  }

  void expect_refusal(const std::string& file, std::string_view cause) const {
    const std::string before = box.read(file);
    const Finished ended = write_to(file);
    EXPECT_EQ(ended.code, 2) << file;
    EXPECT_EQ(ended.output, "");
    EXPECT_THAT(ended.errors, AllOf(HasSubstr(GetParam().back()), HasSubstr(cause)));
    EXPECT_EQ(box.read(file), before);
  }
};

INSTANTIATE_TEST_SUITE_P(
    , OutputOption,
    testing::Values(Strings{"run", "--junit"}, Strings{"import", "results.xml", "--junit"},
                    Strings{"smoke", "--output"}, Strings{"smoke", "--json", "--output"},
                    Strings{"dev", "--log"}),
    [](const auto& info) { return fmt::format("{}{}", info.param[0], info.index); });

TEST_P(OutputOption, ItTakesANewFileAnEmptyOneAndItsOwn) {
  box.write("empty", "");
  ASSERT_TRUE(make_symbolic_link("empty", box.path("link")));
  for (const char* file : {"new/file", "new/file", "empty", "link", "/dev/null"}) {
    const Finished ended = write_to(file);
    EXPECT_EQ(ended.code, 0) << file << ": " << ended.errors;
  }
  EXPECT_NE(box.read("new/file"), "");
  EXPECT_NE(box.read("empty"), "");
  EXPECT_TRUE(is_link(box.path("link")));
}

TEST_P(OutputOption, ItLeavesAnyOtherFile) {
  box.write("notes.md", "[a] b\n\n1 passed, 0 failed in 1s, as we said\n");
  box.write("data.json", R"({"schemaVersion": 1, "records": []})");
  box.write("pom.xml", "<?xml version='1.0'?>\n<project><testsuites/></project>");
  ASSERT_TRUE(make_symbolic_link("dist/main.js", box.path("link")));
  for (const char* file : {"notes.md", "data.json", "pom.xml", "extension.json", "link"}) {
    expect_refusal(file, "left as it is");
  }
  ASSERT_EQ(write_to("own").code, 0);
  std::filesystem::permissions(box.path("own"), std::filesystem::perms::owner_read);
  expect_refusal("own", "read-only");
}

using OutputFiles = SmokeTest;

TEST_F(OutputFiles, AReportThatIsComparedWithIsNotReplaced) {
  ASSERT_EQ(smoke({"--output", "before.json"}).code, 0);
  std::filesystem::create_hard_link(box.path("before.json"), box.path("same.json"));
  const std::string before = box.read("before.json");
  const Answer answer = smoke({"--against", "before.json", "--output", "same.json"});
  EXPECT_EQ(answer.code, 2);
  EXPECT_THAT(answer.errors, HasSubstr("which this command reads"));
  EXPECT_EQ(box.read("same.json"), before);
}

TEST_F(OutputFiles, StreamsAndPipesAreWrittenAndNeverEmptied) {
  const auto shell = [&](const char* script) {
    return other({"bash", "-c", script, binary_path("assay")});
  };
  box.write("log", "earlier\n");
  EXPECT_EQ(shell(R"("$0" run -q --junit /dev/stdout >>log)").code, 0);
  EXPECT_THAT(box.read("log"), AllOf(StartsWith("earlier\n"), HasSubstr("</testsuites>")));
  EXPECT_THAT(shell(R"("$0" run --junit /dev/fd/3 3>&1 >/dev/null)").output, StartsWith("<?xml"));
  EXPECT_THAT(shell(R"(mkfifo pipe; cat pipe & "$0" run --junit pipe >/dev/null; wait)").output,
              StartsWith("<?xml"));
}

}  // namespace
}  // namespace assay::test
