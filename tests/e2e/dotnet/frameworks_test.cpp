// Real projects of the five frameworks. Each framework's own runner is the oracle for its totals.
#include <gmock/gmock.h>

#include "base/text/regex.hpp"
#include "support/dotnet.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;
using testing::IsSupersetOf;

class Framework : public DotNetTest {
 protected:
  /// Runs a fixture, holds its totals against the framework's own, and runs each test alone.
  Answer check(const char* name, const Strings& own_runner) {
    add_fixture(name);
    const Answer answer = run();
    EXPECT_FALSE(builds()) << "nothing has changed";
    const Json summary = answer.lines("summary").at(0);
    EXPECT_EQ(summary["errored"].integer(), 0) << answer.output;
    environment["DOTNET_CLI_UI_LANGUAGE"] = "en";
    const std::string own = other(own_runner).output;
    EXPECT_EQ(summary["passed"].integer(), count(own, "passed|succeeded")) << own;
    EXPECT_EQ(summary["failed"].integer(), count(own, "failed") + count(own, "errored")) << own;
    own_skips = count(own, "skipped|ignored");
    skips = summary["skipped"].integer();
    return answer;
  }

  Answer check_adapter(const char* name) {
    return check(name, {"dotnet", "test", "--no-build", name});
  }

  /// `names` as `verdicts` gives them. The slow run takes every test.
  void expect_each_runs_alone(const Answer& whole, Strings names) const {
    const Verdicts verdicts = whole.verdicts();
    for (const auto& [name, verdict] : is_full_run() ? verdicts : Verdicts()) {
      if (verdict != "skipped" && !contains(name, "Weighs") && !contains(name, "Folded") &&
          !name.ends_with("HoldsExceptions")) {
        names.push_back(name);
      }
    }
    for (const std::string& name : names) {
      Verdicts alone = run({"--id", whole[name]["id"].text()}).verdicts();
      std::erase_if(alone, [&](const auto& each) { return name.starts_with(each.first + " > "); });
      EXPECT_EQ(alone, (Verdicts{{name, verdicts.at(name)}}));
    }
  }

  int skips = 0;
  int own_skips = 0;

 private:
  /// The last "Passed: 3" or "3 passed".
  static int count(std::string_view output, std::string_view words) {
    const auto form = Regex::compile(
        fmt::format(R"((?is).*(?:\b(?:{0}): +(\d+)|[ m](\d+)(?:\x1b\[\d*m)* (?:{0})))", words));
    const auto groups = form.value().find(output);
    return groups ? parse_int(groups->at(groups->at(1).empty() ? 2 : 1)).value_or(-1) : 0;
  }
};

TEST_F(Framework, XunitInCSharp) {
  const Answer answer = check_adapter("XunitCs");
  EXPECT_EQ(skips, own_skips);
  const std::string cart = "Shop.Tests > Cart > ";
  EXPECT_EQ(
      answer.verdicts(),
      (Verdicts{
          {cart + "Passes", "passed"},
          {cart + "Fails", "failed"},
          {cart + "Skipped", "skipped"},
          // Issafalcon/neotest-dotnet#79
          {cart + "Adds 1.5 + 2 (twice)", "passed"},
          // ionide/ionide-vscode-fsharp#2126, #1935
          {cart + "Shares > Shares(share: 0.25)", "passed"},
          {cart + "Shares > Shares(share: 0.75)", "failed"},
          {cart + R"(Texts > Texts(text: "a.b+c"))", "passed"},
          // microsoft/vstest#320
          {cart + R"(Texts > Texts(text: "nul \0 (|)~!=\\"))", "passed"},
          // microsoft/vscode-dotnettools#552
          {cart + "HoldsExceptions", "passed"},
          {cart + "HoldsExceptions > HoldsExceptions(error: System.IO.IOException: one)", "passed"},
          {cart + "HoldsExceptions > HoldsExceptions(error: System.IO.IOException: two)", "passed"},
          // formulahendry/vscode-dotnet-test-explorer#352
          {cart + "Weighs", "failed"},
          {cart + "Weighs > Weighs(parcel: Parcel { Grams = 1 })", "passed"},
          {cart + "Weighs > Weighs(parcel: Parcel { Grams = 2 })", "failed"},
          {cart + "Weighs > Weighs(parcel: Parcel { Grams = 3 })", "passed"},
          {cart + "Weighs > Weighs(parcel: Parcel { Grams = 3 })@2", "passed"},
          // Issafalcon/neotest-dotnet#27
          {cart + "Outer > Inner > Nested", "passed"},
          {"Shop.Tests > Statics > Passes", "passed"},
          {"Shop.Tests > Keeper > Inherited", "passed"}}));
  EXPECT_THAT(list().verdicts(), IsSupersetOf(answer.verdicts()));

  const Json failure = answer[cart + "Fails"];
  EXPECT_EQ(place(failure), box.place_of("XunitCs/Cart.cs", "void Check"));
  EXPECT_EQ(failure["expected"].text(), "42");
  EXPECT_EQ(failure["actual"].text(), "41");
  EXPECT_EQ(failure["output"].text(), "before the failure\n");
  EXPECT_EQ(place(failure["stack"].items().at(1)), box.place_of("XunitCs/Cart.cs", "Check(41)"));
  EXPECT_EQ(answer[cart + "Skipped"]["message"].text(), "not today");
  EXPECT_THAT(answer[cart + "Passes"]["output"].text(), HasSubstr("by the test"));
  EXPECT_EQ(place(list()["Shop.Tests > Keeper > Inherited"]),
            box.place_of("XunitCs/Cart.cs", "void Inherited"));

  expect_each_runs_alone(answer, {cart + R"(Texts > Texts(text: "nul \0 (|)~!=\\"))",
                                  cart + "Weighs > Weighs(parcel: Parcel { Grams = 1 })",
                                  cart + "Outer > Inner > Nested"});
  EXPECT_EQ(run({box.place_of("XunitCs/Cart.cs", "InlineData(0.25)")}).totals(),
            "1 passed, 1 failed, 0 errored, 0 skipped");
  EXPECT_EQ(run({"--failed"}).totals(), "0 passed, 3 failed, 0 errored, 0 skipped");
}

TEST_F(Framework, XunitInFSharp) {
  const Answer answer = check_adapter("XunitFs");
  EXPECT_EQ(skips, own_skips);
  const std::string names = "Shop > Names > ";
  // formulahendry/vscode-dotnet-test-explorer#104
  EXPECT_EQ(answer.verdicts(), (Verdicts{{names + "go!", "passed"},
                                         {names + "2 + 2 = 4.0 (or so)", "passed"},
                                         {names + "()~!=|&", "passed"},
                                         {names + "one -- two", "failed"},
                                         {names + "a.b rows > a.b rows(share: 0.75)", "passed"},
                                         {names + "a.b rows > a.b rows(share: 1.5)", "failed"},
                                         {names + "Left > same", "passed"},
                                         {names + "Left > Deep > shown.as+this", "passed"},
                                         {names + "Right > same", "skipped"},
                                         {names + "A class > is a member", "passed"}}));
  expect_each_runs_alone(
      answer, {names + "go!", names + "()~!=|&", names + "one -- two", names + "Left > same"});
  EXPECT_EQ(place(list()[names + "Left > Deep > shown.as+this"]),
            box.place_of("XunitFs/Names.fs", "task {"));
}

TEST_F(Framework, SLOW_NunitInFSharp) {
  const Answer answer = check_adapter("NunitFs");
  // VSTest has no outcome for the explicit test and the inconclusive one, and counts neither.
  EXPECT_EQ(skips, own_skips + 2);
  const std::string names = "Shop.Checks > Names > ";
  EXPECT_EQ(answer.verdicts(),
            // ionide/ionide-vscode-fsharp#2013
            (Verdicts{{names + "x.y", "passed"},
                      {names + "with spaces", "passed"},
                      {names + "with spaces too", "failed"},
                      // microsoft/vscode-dotnettools#533
                      {names + R"(rows > rows(1,"a.b).c"))", "passed"},
                      {names + R"(rows > rows(2,"+"))", "failed"},
                      // ionide/ionide-vscode-fsharp#1960
                      {names + "twins > twins(7)", "passed"},
                      {names + "twins > twins(7)@2", "passed"},
                      {names + "named > three.quarters", "passed"},
                      {names + "named > one quarter", "passed"},
                      {names + "ignored", "skipped"},
                      {names + "inconclusive", "skipped"},
                      {names + "byHand", "skipped"},
                      {names + "Inner > nested", "passed"},
                      {"Shop.Checks > Sized(1) > is positive", "passed"},
                      {"Shop.Checks > Sized(2) > is positive", "passed"}}));
  EXPECT_EQ(answer[names + "x.y"]["output"].text(), "said on success\n");
  EXPECT_EQ(answer[names + "with spaces too"]["actual"].text(), "41");
  expect_each_runs_alone(answer,
                         {names + "with spaces", names + R"(rows > rows(1,"a.b).c"))",
                          names + "twins > twins(7)@2", "Shop.Checks > Sized(2) > is positive"});
  EXPECT_EQ(run({"--grep", "byHand"}).verdicts(), (Verdicts{{names + "byHand", "passed"}}));

  // formulahendry/vscode-dotnet-test-explorer#285
  box.remove(".assay");
  environment["DOTNET_CLI_UI_LANGUAGE"] = "de";
  environment["LANG"] = "de_DE.UTF-8";
  environment["LC_ALL"] = "de_DE.UTF-8";
  EXPECT_EQ(run().verdicts(), answer.verdicts());
}

TEST_F(Framework, MsTestInFSharp) {
  const Answer answer = check_adapter("MsTestFs");
  EXPECT_EQ(skips, own_skips);
  const std::string sums = "Shop > Rows > Sums > ";
  EXPECT_EQ(answer.verdicts(), (Verdicts{{sums + "a.b + c", "passed"},
                                         {sums + "Shares > Shares (0.75)", "passed"},
                                         {sums + "Shares > one.and a half", "failed"},
                                         {sums + "Equal > Equal (1,1)", "passed"},
                                         {sums + "Equal > Equal (2,3)", "failed"},
                                         {sums + "Folded", "failed"},
                                         {sums + "Folded > Folded (1)", "passed"},
                                         {sums + "Folded > Folded (2)", "failed"},
                                         {sums + "Ignored", "skipped"}}));
  EXPECT_EQ(answer[sums + "Equal > Equal (2,3)"]["expected"].text(), "2");
  expect_each_runs_alone(answer, {sums + "a.b + c", sums + "Shares > Shares (0.75)"});
}

TEST_F(Framework, MsTestInVisualBasicComesFromTheRunnerAlone) {
  const Answer answer = check_adapter("MsTestVb");
  EXPECT_EQ(answer.verdicts(), (Verdicts{{"Shop > Till > Opens", "passed"},
                                         {"Shop > Till > Counts", "failed"},
                                         {"Shop > Till > Shares > Shares (0.75)", "passed"},
                                         {"Shop > Till > Shares > Shares (0.25)", "passed"}}));
  const std::string shares = box.place_of("MsTestVb/Till.vb", "DataRow");
  EXPECT_EQ(place(list()["Shop > Till > Shares"]), shares);
  EXPECT_EQ(run({"MsTestVb/Till.vb"}).verdicts(), answer.verdicts());
  EXPECT_EQ(run({shares}).totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(Framework, XunitV3) {
  box.write("global.json", R"({"test":{"runner":"Microsoft.Testing.Platform"}})");
  const Answer answer = check("XunitV3", {"dotnet", "test", "--no-build", "--project", "XunitV3"});
  EXPECT_EQ(skips, own_skips);
  const std::string basket = "Shop.Tests > Basket > ";
  EXPECT_EQ(answer.verdicts(),
            (Verdicts{{basket + "Passes", "passed"},
                      {basket + "Fails", "failed"},
                      {basket + "SkipsItself", "skipped"},
                      {basket + "ByHand", "skipped"},
                      {basket + "Adds 1.5 + 2", "passed"},
                      {basket + "Shares > Shares(share: 0.25)", "passed"},
                      {basket + "Shares > Shares(share: 0.75)", "failed"},
                      {basket + "Weighs", "failed"},
                      {basket + "Weighs > Weighs(parcel: Parcel { Grams = 1 })", "passed"},
                      {basket + "Weighs > Weighs(parcel: Parcel { Grams = 2 })", "failed"},
                      {basket + "Weighs > Weighs(parcel: Parcel { Grams = 3 })", "passed"},
                      {basket + "Inner > Nested", "passed"}}));
  EXPECT_EQ(answer[basket + "Passes"]["output"].text(), "said by the test\n");
  expect_each_runs_alone(answer, {basket + "Shares > Shares(share: 0.75)"});
  EXPECT_EQ(run({"--grep", "ByHand"}).verdicts(), (Verdicts{{basket + "ByHand", "passed"}}));
}

TEST_F(Framework, SLOW_TUnit) {
  environment["TUNIT_DISABLE_HTML_REPORTER"] = "true";
  const Answer answer =
      check("TUnitCs", {"dotnet", "TUnitCs/bin/Debug/net10.0/TUnitCs.dll", "--no-ansi"});
  EXPECT_EQ(skips, own_skips);
  const std::string shelf = "Shop.Tests > Shelf > ";
  EXPECT_EQ(answer.verdicts(), (Verdicts{{shelf + "Passes", "passed"},
                                         {shelf + "Fails", "failed"},
                                         {shelf + "Skipped", "skipped"},
                                         {shelf + "Adds 1.5 + 2", "passed"},
                                         {shelf + "Shares > Shares(0.25)", "passed"},
                                         {shelf + "Shares > Shares(0.75)", "failed"},
                                         {shelf + "Follows", "passed"},
                                         {shelf + "Inner > Nested", "passed"},
                                         {"Shop.Tests > Sized(1) > IsPositive", "passed"},
                                         {"Shop.Tests > Sized(2) > IsPositive", "passed"}}));
  EXPECT_EQ(answer[shelf + "Fails"]["expected"].text(), "42");
  expect_each_runs_alone(answer, {shelf + "Follows", "Shop.Tests > Sized(2) > IsPositive"});
  box.write("TUnitCs/Rare.cs", "public class Rare { [Test, Explicit] public void M() {} }");
  EXPECT_EQ(run().verdicts().at("Rare > M"), "skipped");
  EXPECT_EQ(run({"TUnitCs/Rare.cs"}).verdicts(), (Verdicts{{"Rare > M", "passed"}}));
}

TEST_F(Framework, Expecto) {
  const Answer answer = check("ExpectoFs", {"dotnet", "ExpectoFs/bin/Debug/net10.0/ExpectoFs.dll"});
  EXPECT_EQ(skips, own_skips);
  const Verdicts verdicts = answer.verdicts();
  EXPECT_THAT(verdicts, IsSupersetOf(Verdicts{{"names > a.b", "passed"},
                                              {"names > a > b", "failed"},
                                              // ionide/ionide-vscode-fsharp#2007
                                              {"names > 2 + 2 = 4", "passed"},
                                              {"names > one -- \"two\" é 🙂 ", "passed"},
                                              {"names > twin", "passed"},
                                              {"names > twin@2", "failed"},
                                              {"forms > theory > 0.75", "passed"},
                                              {"forms > theory > 1.5", "failed"},
                                              {"forms > pending list > inside", "skipped"},
                                              {"forms > skips itself", "skipped"}}));
  EXPECT_EQ(trim(answer["forms > case"]["output"].text()), "said by the test");
  EXPECT_EQ(trim(answer["forms > case async"]["output"].text()), "said asynchronously");
  EXPECT_EQ(answer["forms > builder"]["expected"].text(), "42");
  EXPECT_EQ(place(answer["forms > task builder"]), box.place_of("ExpectoFs/Forms.fs", "thrown"));
  // ionide/ionide-vscode-fsharp#1923
  expect_each_runs_alone(answer, {"forms > texts > \"k=\"", "names > a.b", "names > twin@2",
                                  "composed > right > shared > twice"});

  const Answer listed = list();
  for (const Json& node : listed.lines("node")) {
    EXPECT_FALSE(node["provisional"].is_true()) << node.dump();
    EXPECT_EQ(node["line"].integer() > 0, node["path"].items().size() > 1) << node.dump();
  }
  for (const auto& [name, text] :
       std::map<std::string, std::string>{{"forms > property", "testProperty"},
                                          {"forms > case task", "testCaseTask"},
                                          {"forms > theory > 1.5", "0.75"},
                                          {"forms > fixture", "testFixture"},
                                          {"forms > custom", "Shared.check"},
                                          {"forms > generated 2", "generated"},
                                          {"names > twin@2", "second twin"},
                                          {"composed > left", "\"left\""},
                                          {"composed > right > local > composed", "let local"}}) {
    EXPECT_EQ(place(listed[name]), box.place_of("ExpectoFs/Forms.fs", text)) << name;
  }
  EXPECT_EQ(run({box.place_of("ExpectoFs/Shared.fs", "twice")}).verdicts(),
            (Verdicts{{"composed > left > shared > twice", "passed"},
                      {"composed > right > shared > twice", "passed"}}));
}

TEST_F(Framework, SLOW_TheBridgesToTheTestingPlatformGiveTheSameTree) {
  add_fixture("NunitFs");
  add_fixture("MsTestVb");
  const Verdicts through_vstest = run().verdicts();
  box.edit("Directory.Build.props", "<PropertyGroup>",
           "<PropertyGroup><OutputType>Exe</OutputType><EnableNUnitRunner>true</EnableNUnitRunner>"
           "<EnableMSTestRunner>true</EnableMSTestRunner>");
  box.write("global.json", R"({"test":{"runner":"Microsoft.Testing.Platform"}})");
  box.write("own.runsettings", "<RunSettings />");
  box.write("assay.toml", "[dotnet]\nrun_settings = 'own.runsettings'");
  EXPECT_EQ(run().verdicts(), through_vstest);
  EXPECT_TRUE(box.exists("NunitFs/obj/Debug/net10.0/MicrosoftTestingPlatformEntryPoint.fs"));
  EXPECT_EQ(run({"--grep", "x\\.y|Opens"}).totals(), "2 passed, 0 failed, 0 errored, 0 skipped");
}

TEST_F(Framework, SLOW_OlderAdaptersGiveTheSameTree) {
  add_fixture("NunitFs");
  add_fixture("XunitFs");
  const Verdicts current = run().verdicts();
  box.edit("NunitFs/NunitFs.fsproj", "6.3.1", "4.5.0");
  box.edit("NunitFs/NunitFs.fsproj", "5.0.0", "3.14.0");
  box.edit("NunitFs/NunitFs.fsproj", "18.12.0", "17.8.0");
  box.edit("XunitFs/XunitFs.fsproj", "4.0.1", "2.4.5");
  box.edit("XunitFs/XunitFs.fsproj", "18.12.0", "16.11.0");
  box.remove("NunitFs/bin");
  box.remove("XunitFs/bin");
  EXPECT_EQ(run().verdicts(), current);
  environment["VSTestTestCaseFilter"] = "FullyQualifiedName!~rows";
  EXPECT_EQ(run({"--grep", "rows"}).totals(), "0 passed, 0 failed, 0 errored, 4 skipped");
  EXPECT_EQ(run({"XunitFs", "--grep", "Names [^R]"}).totals(),
            "6 passed, 1 failed, 0 errored, 2 skipped");
  EXPECT_EQ(
      run({"--id", list()["Shop > Names > a.b rows > a.b rows(share: 1.5)"]["id"].text()}).totals(),
      "0 passed, 1 failed, 0 errored, 0 skipped");
}

}  // namespace
}  // namespace assay::test
