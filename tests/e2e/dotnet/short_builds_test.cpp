// Builds that repeat MSBuild's calls of the compiler, held against MSBuild.
#include <gmock/gmock.h>
#include <filesystem>
#include <random>

#include "support/dotnet.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

class DotNetShortBuilds : public DotNetTest {
 protected:
  struct Edit {
    const char* project;
    /// Goes before the marker. `#` stands for a new number.
    const char* text;
    const char* marker = "// body";
    bool breaks = false;
  };

  void SetUp() override {
    DotNetTest::SetUp();
    if (IsSkipped()) {
      return;
    }
    box.remove("Directory.Build.targets");
    // The binaries are then the same in any folder.
    box.edit("Directory.Build.props", "<PropertyGroup>",
             "<PropertyGroup><PathMap>$(MSBuildThisFileDirectory)=/_/</PathMap>"
             "<DefineConstants>ONE;TWO</DefineConstants>");
    write_csharp("Core", "", source("Core", "1"),
                 "<GenerateDocumentationFile>true</GenerateDocumentationFile>");
    write_csharp("Lib", reference_to("Core"), source("Lib", "Core.Sum() + Core.Step"));
    write_csharp("A", std::string(k_xunit) + reference_to("Lib"),
                 source("T", "Lib.Sum() + Core.Step") +
                     "public class Facts { [Xunit.Fact] public void M() => T.Sum(); }");
  }

  void apply(const Edit& edit) {
    const std::string text = replace_all(edit.text, "#", std::to_string(m_number++));
    box.edit(file_of(edit), edit.marker, fmt::format("{}\n{}", text, edit.marker));
  }

  /// Returns whether assay did without MSBuild.
  bool is_short() {
    constexpr const char* k_list = "Core/obj/Debug/net10.0/Core.csproj.FileListAbsolute.txt";
    box.remove(k_list);
    m_answer = run();
    return !box.exists(k_list);
  }

  /// Compares the last run's binaries or errors with those of `dotnet build` in a copy.
  void expect_the_same() {
    for (const char* file : {"Directory.Build.props", "Core/Core.csproj", "Core/Tests.cs",
                             "Lib/Lib.csproj", "Lib/Tests.cs", "A/A.csproj", "A/Tests.cs"}) {
      if (!m_twin.exists(file) || m_twin.read(file) != box.read(file)) {
        m_twin.write(file, box.read(file));
      }
    }
    const Finished native = other({"dotnet", "build", m_twin.path("A"), "-nodeReuse:false"});
    const Json result = m_answer.lines("result").at(0);
    EXPECT_EQ(result["reason"].text(), native.code == 0 ? "" : "build") << native.output;
    if (native.code != 0) {
      const std::string message = result["message"].text();
      const std::string_view first = split_lines(message).at(0);
      EXPECT_THAT(native.output, HasSubstr(std::string(first.substr(first.find("error CS")))));
      return;
    }
    for (const char* name : {"A.dll", "A.pdb", "Lib.dll", "Core.dll", "Core.pdb", "Core.xml"}) {
      const std::string file = fmt::format("A/bin/Debug/net10.0/{}", name);
      EXPECT_TRUE(box.read(file) == m_twin.read(file)) << name;
    }
  }

  static std::string file_of(const Edit& edit) { return fmt::format("{}/Tests.cs", edit.project); }

 private:
  static std::string source(std::string_view name, std::string_view start) {
    return fmt::format(
        "public static class {} {{\npublic const int Step = 1\n// step\n;\n// member\n"
        "public static int Sum() {{\nint n = {};\n#if TWO\nn++;\n#endif\n// body\nreturn n; }} "
        "}}\n",
        name, start);
  }

  static std::string reference_to(std::string_view name) {
    return fmt::format(R"(<ProjectReference Include="../{0}/{0}.csproj" />)", name);
  }

  Sandbox m_twin{top, "twin"};
  Answer m_answer;
  int m_number = 2;
};

TEST_F(DotNetShortBuilds, AnEditNeedsNoMsBuildAndGivesItsBinaries) {
  EXPECT_FALSE(is_short());
  for (const Edit& edit :
       {Edit{"A", "n += #;"}, Edit{"Core", "+ #", "// step"}, Edit{"Core", "n += #;"}}) {
    apply(edit);
    EXPECT_TRUE(is_short()) << edit.project << ": " << edit.text;
  }
  expect_the_same();
  apply({"A", "n += #;"});
  box.write("A/data.txt", "");
  EXPECT_FALSE(is_short()) << "a wildcard could take the new file";
}

TEST_F(DotNetShortBuilds, OneTestGetsTheVerdictOfItsNewBodyOrAttribute) {
  box.write("A/More.cs", R"(using Xunit;
    public class More {
      [Fact] public void One() => Assert.Equal(1, 1);
      public static IEnumerable<object[]> Data() => [[1]];
      [Theory, MemberData("Data")] public void Rows(int n) => Assert.Equal(1, n);
    })");
  EXPECT_EQ(run().code, 0);
  box.edit("A/More.cs", "[Fact] public void One() => Assert.Equal(1, 1)",
           "\n\n[Fact] public void One() => Assert.Equal(1, 2)");
  box.edit("A/More.cs", "[[1]]", "[[2]]");
  const Answer moved = run({"A/More.cs:5"});
  EXPECT_EQ(moved.verdicts(), (Verdicts{{"More > One", "failed"}}));
  EXPECT_EQ(place(moved["More > One"]), "A/More.cs:5");
  EXPECT_EQ(run({"--grep", "Rows"}).totals(), "0 passed, 1 failed, 0 errored, 0 skipped");
  box.edit("A/More.cs", "[Fact]", R"([Fact(Skip = "later")])");
  EXPECT_EQ(run({"A/More.cs:5"}).verdicts(), (Verdicts{{"More > One", "skipped"}}));
}

TEST_F(DotNetShortBuilds, ATargetOfTheUsersAlwaysRuns) {
  box.edit("Lib/Lib.csproj", "</Project>",
           R"(<Target Name="After" AfterTargets="Build" /></Project>)");
  EXPECT_FALSE(is_short());
  apply({"A", "n += #;"});
  EXPECT_FALSE(is_short());
}

TEST_F(DotNetShortBuilds, SLOW_AHundredSeededEditsGiveTheSameProgramOrErrors) {
  const std::vector<Edit> edits{
      {"A", "n += #;"},
      {"Lib", "n += #;"},
      {"Core", "n += #;"},
      {"Core", "+ #", "// step"},
      {"Lib", "+ #", "// step"},
      {"Core", "/// <summary>#</summary>\npublic static void M#() {}", "// member"},
      {"Lib", "private static void M#() {}", "// member"},
      {"A", "public class C# {}", "// member"},
      {"Lib", "n = \"#\";", "// body", true},
      {"A", "if (#", "// body", true},
      {"Core", "[System.Obsolete(\"#\", true)]", "public static int Sum", true}};
  std::mt19937 random(3);  // NOLINT(cert-msc51-cpp,cert-msc32-c): the same edits each time.
  int short_builds = 0;
  for (int done = 0; done < 100 && !HasFailure(); ++done) {
    const Edit& edit = edits[random() % edits.size()];
    SCOPED_TRACE(fmt::format("edit {}: {} in {}", done, edit.text, edit.project));
    const std::string before = box.read(file_of(edit));
    apply(edit);
    short_builds += is_short() ? 1 : 0;
    expect_the_same();
    if (done % 10 == 9) {
      EXPECT_EQ(other({"dotnet", "test", "A", "-nodeReuse:false"}).code != 0, edit.breaks);
    }
    if (edit.breaks) {
      box.write(file_of(edit), before);
    }
  }
  fmt::print("{} builds were short\n", short_builds);
  EXPECT_GT(short_builds, 30);
}

}  // namespace
}  // namespace assay::test
