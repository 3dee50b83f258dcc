// What `assay serve` shows, as documents are edited and the disk changes.
#include <gmock/gmock.h>

#include "support/language_client.hpp"

namespace assay::test {
namespace {

using testing::ElementsAre;
using testing::HasSubstr;
using testing::IsEmpty;
using testing::Key;
using testing::UnorderedElementsAre;

constexpr std::string_view k_source = R"(package p

import "testing"

func TestSum(t *testing.T) {
	for _, row := range []struct{ name string; ok bool }{
		{"one 🙂 row", true},
		{"a/b", false},
	} {
		t.Run(row.name, func(t *testing.T) {
			if !row.ok { t.Fatal("wrong") }
		})
	}
}

func TestOther(t *testing.T) {}
)";

class ServerTree : public GoTest {
 protected:
  ServerTree() {
    box.write("go.mod", "module example.com/p\n\ngo 1.22\n");
    box.write("p_test.go", k_source);
  }

  LanguageClient& start() {
    m_client.emplace(command({"serve"})).initialize();
    m_client->follow_all();
    return *m_client;
  }

 private:
  std::optional<LanguageClient> m_client;
};

TEST_F(ServerTree, TheStoredVerdictsAreThereAtTheStart) {
  run();
  LanguageClient& client = start();
  EXPECT_EQ(client.verdicts(), (Verdicts{{"TestSum", "failed"},
                                         {"TestSum > one 🙂 row", "passed"},
                                         {"TestSum > a/b", "failed"},
                                         {"TestOther", "passed"}}));
  EXPECT_EQ(place(client.nodes.at("go:.::TestSum::a/b")["result"]), "p_test.go:11");
  EXPECT_THAT(client.diagnostics[client.uri("p_test.go")],
              ElementsAre("11: TestSum > a/b failed: wrong"));
}

TEST_F(ServerTree, AFailureInTheCodeUnderTestFollowsItsLine) {
  box.write("p.go", "package p\nfunc Boom() { panic(1) }\n");
  box.edit("p_test.go", "TestOther(t *testing.T) {}", "TestOther(t *testing.T) { Boom() }");
  run();
  LanguageClient& client = start();
  const auto failure = [&] { return place(client.nodes.at("go:.::TestOther")["result"]); };
  EXPECT_EQ(failure(), "p.go:2");
  box.edit("p.go", "func", "\nfunc");
  client.request("assay/report");
  EXPECT_EQ(failure(), "p.go:3");
}

TEST_F(ServerTree, LensesAreOnEveryTestAndRowAndSeeEveryEdit) {
  LanguageClient& client = start();
  client.open("p_test.go", k_source);
  EXPECT_THAT(client.lenses("p_test.go"),
              UnorderedElementsAre(Key("Run File 1"), Key("Run Package 1"), Key("Run 5"),
                                   Key("Debug 5"), Key("Run 7"), Key("Debug 7"), Key("Run 8"),
                                   Key("Debug 8"), Key("Run 16"), Key("Debug 16")));
  // The emoji is two UTF-16 units.
  client.edit("p_test.go", 6, 11, 14, "line");
  client.edit("p_test.go", 3, 0, 0, "\r\n\n");
  EXPECT_THAT(client.lenses("p_test.go").at("Run 9").dump(), HasSubstr("TestSum::one_🙂_line\""));
  client.edit("p_test.go", 0, 0, 0, "// package x\n\n");
  EXPECT_THAT(client.lenses("p_test.go"),
              testing::IsSupersetOf({Key("Run File 3"), Key("Run Package 3")}));
}

TEST_F(ServerTree, ANameTypedLetterByLetterLeavesNoGhostAndIsNeverStored) {
  run();
  LanguageClient& client = start();
  const Verdicts before = client.verdicts();
  client.open("p_test.go", k_source);
  int column = 0;
  for (const char letter : std::string_view(R"(func TestNew(t *testing.T) { t.Run("in", nil) })")) {
    client.edit("p_test.go", 14, column, column, {&letter, 1});
    ++column;
    client.follow_all();
  }
  for (column = 14; column < 17; ++column) {
    client.edit("p_test.go", 15, column, column, "s");
    client.follow_all();
  }
  Verdicts typed = before;
  typed.erase("TestOther");
  typed.insert({{"TestNew", "-"}, {"TestNew > in", "-"}, {"TestOthersss", "-"}});
  EXPECT_EQ(client.verdicts(), typed);
  EXPECT_EQ(list().verdicts().at("TestOther"), "passed");

  client.notify("textDocument/didClose", client.document("p_test.go"));
  client.follow_all();
  EXPECT_EQ(client.verdicts(), before);
}

TEST_F(ServerTree, AFailureThatUnsavedTextHidesShowsAboveItUntilTheTextIsGone) {
  run();
  LanguageClient& client = start();
  client.open("p_test.go", k_source);
  client.edit("p_test.go", 4, 9, 12, "Total");
  client.follow_all();
  EXPECT_EQ(client.nodes.at("go:.")["verdict"].text(), "failed");
  EXPECT_EQ(client.nodes.at("go:.")["result"]["message"].text(),
            "TestSum failed. Unsaved text has renamed or removed it.");

  client.edit("p_test.go", 4, 9, 14, "Sum");
  client.follow_all();
  EXPECT_EQ(client.nodes.at("go:.")["result"]["message"].text(), "");
  EXPECT_EQ(client.verdicts().at("TestSum"), "failed");
}

TEST_F(ServerTree, OnlyDifferencesAreSentAndAFailureMovesWithItsTest) {
  run();
  LanguageClient& client = start();
  client.open("p_test.go", k_source);
  client.follow_all();
  client.messages.clear();
  client.edit("p_test.go", 14, 0, 0, "\n");
  client.follow_all();
  Strings sent;
  for (const Json& message : client.messages) {
    for (const Json& node : message["params"]["changed"].items()) {
      sent.push_back(node["id"].text());
    }
  }
  EXPECT_THAT(sent, ElementsAre("go:.::TestOther"));

  client.edit("p_test.go", 1, 0, 0, "\n\n");
  client.follow_all();
  EXPECT_THAT(client.diagnostics[client.uri("p_test.go")],
              ElementsAre("13: TestSum > a/b failed: wrong"));

  client.edit("p_test.go", 8, 0, 0, R"({"a/b", false},)");
  client.edit("p_test.go", 9, 0, 99, "");
  client.follow_all();
  EXPECT_THAT(client.diagnostics[client.uri("p_test.go")],
              ElementsAre("13: TestSum > a/b failed: wrong"));
}

TEST_F(ServerTree, ASuiteThatStartsWithItsFirstTestHasLensesOfItsOwn) {
  const std::string text = "TEST(S, First) {\n}\nTEST(S, Second) {}\n";
  box.write("c/CMakeLists.txt", "project(c CXX)\nenable_testing()\n");
  box.write("c/t.cpp", text);
  LanguageClient& client = start();
  client.open("c/t.cpp", text);
  const auto lenses = client.lenses("c/t.cpp");
  const auto ids_of = [&](const char* lens) {
    return lenses.at(lens)["arguments"].items().at(0)["ids"].texts();
  };
  EXPECT_THAT(ids_of("Run 1"), ElementsAre(testing::EndsWith("::S::First")));
  EXPECT_THAT(ids_of("Debug Suite 1"), ElementsAre(testing::EndsWith("::S")));
}

TEST_F(ServerTree, ARunInATerminalShowsAndAnEditMakesItStale) {
  LanguageClient& client = start();
  const auto shows = [&](const char* verdict) {
    client.await([&] { return client.verdicts().at("TestSum > a/b") == verdict; });
  };
  run();
  shows("failed");
  box.write("p.go", "package p\n");
  shows("failed (stale)");
  client.follow_all();
  EXPECT_THAT(client.diagnostics.at(client.uri("p_test.go")), IsEmpty());

  box.remove(".assay");
  shows("-");
  run();
  shows("failed");
}

TEST_F(ServerTree, ASwitchOfBranchIsPickedUpAndCostsNoVerdict) {
  const auto git = [&](Strings arguments) {
    arguments.insert(arguments.begin(), {"git", "-c", "user.name=t", "-c", "user.email=t@t"});
    ASSERT_EQ(other(std::move(arguments)).code, 0);
  };
  git({"init", "-b", "one"});
  git({"add", "."});
  git({"commit", "-m", "one"});
  git({"checkout", "-b", "two"});
  box.remove("p_test.go");
  box.write("deep/er/q_test.go", "package q\nimport \"testing\"\nfunc TestQ(t *testing.T) {}\n");
  git({"add", "."});
  git({"commit", "-m", "two"});
  git({"checkout", "one"});
  run();

  LanguageClient& client = start();
  const Verdicts before = client.verdicts();
  for (int round = 0; round < 2; ++round) {
    git({"checkout", "two"});
    client.await(
        [&] { return !client.nodes.contains("go:.") && client.nodes.contains("go:deep/er"); });
    client.follow_all();
    box.edit("deep/er/q_test.go", "TestQ", "TestR");
    client.await([&] { return client.verdicts() == Verdicts{{"TestR", "-"}}; });
    git({"checkout", "--force", "one"});
    client.await([&] { return client.verdicts() == before; });
  }
}

TEST_F(ServerTree, HoverAndCodeActionsNameTheTestUnderTheCursor) {
  run();
  LanguageClient& client = start();
  client.open("p_test.go", k_source);
  const Json hover = client.request("textDocument/hover",
                                    client.document("p_test.go").raw("position", R"({"line":7})"));
  EXPECT_EQ(hover["contents"]["kind"].text(), "plaintext");
  EXPECT_THAT(hover["contents"]["value"].text(),
              testing::MatchesRegex("example.com/p > TestSum > a/b\nfailed in .*\nwrong"));
  const auto titles = [&](const char* context) {
    Strings found;
    const JsonObject params = client.document("p_test.go")
                                  .raw("range", R"({"start":{"line":10}})")
                                  .raw("context", context);
    for (const Json& action : client.request("textDocument/codeAction", params).items()) {
      found.push_back(action["title"].text());
    }
    return found;
  };
  EXPECT_THAT(titles("{}"), ElementsAre("Run TestSum", "Debug TestSum"));
  EXPECT_THAT(titles(R"({"only":["source.organizeImports"]})"), IsEmpty());
}

TEST_F(ServerTree, ABrokenConfigurationIsShownUntilItIsMended) {
  LanguageClient& client = start();
  const auto problem = [&] { return client.messages.back()["params"]["problem"]; };
  box.write("assay.toml", "bogus = 1\n");
  client.await([&] { return problem().is_text(); });
  EXPECT_THAT(problem().text(), HasSubstr("assay.toml:1: unknown key 'bogus'"));
  EXPECT_EQ(client.verdicts().size(), 4);
  EXPECT_THAT(client.refusal("assay/report"), HasSubstr("bogus"));
  box.write("assay.toml", "exclude = [\"p_test.go\"]\n");
  client.await([&] { return client.nodes.empty(); });
  EXPECT_TRUE(problem().is_null());
}

TEST_F(ServerTree, AFileThatIsNewOnTheDiskHasLensesAtOnce) {
  LanguageClient& client = start();
  const std::string text = "describe('a', () => {\n  it('b', () => {});\n});\n";
  box.write("web/package.json", R"({"devDependencies":{"mocha":"*"}})");
  box.write("web/test/a.test.js", text);
  client.open("web/test/a.test.js", text);
  EXPECT_EQ(client.lenses("web/test/a.test.js").size(), 6);
}

}  // namespace
}  // namespace assay::test
