// `assay serve` under a client that misbehaves.
#include <gmock/gmock.h>

#include <csignal>

#include "support/language_client.hpp"

namespace assay::test {
namespace {

using testing::HasSubstr;

using ServerProtocol = AssayTest;

TEST_F(ServerProtocol, FollowsTheLifeCycle) {
  LanguageClient client(command({"serve", "--stdio"}));
  EXPECT_EQ(client.refusal("assay/follow"), "send initialize first");
  const Json capabilities = client.initialize()["capabilities"];
  EXPECT_EQ(capabilities["positionEncoding"].text(), "utf-16");
  EXPECT_EQ(capabilities["executeCommandProvider"]["commands"].items().size(), 8);
  EXPECT_EQ(client.refusal("initialize"), "initialize was sent before");
  EXPECT_EQ(client.refusal("assay/bogus"), "there is no method assay/bogus");
  EXPECT_TRUE(client.request("shutdown").is_null());
  EXPECT_EQ(client.refusal("assay/follow"), "the server has been shut down");
  client.notify("exit", {});
  EXPECT_TRUE(await_end(client.server.pid()));
  EXPECT_EQ(client.server.wait().code, 0);
  EXPECT_FALSE(box.exists(".assay"));
}

TEST_F(ServerProtocol, EachBadMessageGetsAnErrorAndTheServerGoesOn) {
  LanguageClient client(command({"serve"}));
  client.initialize();
  const std::vector<std::pair<std::string, const char*>> cases{
      {frame("{\"id\":"), "cannot read a message"},
      {frame(""), "cannot read a message"},
      {frame("[]"), "must be an object with a method"},
      {frame(R"({"id":{},"method":"shutdown"})"), "must be an object with a method"},
      {frame(R"({"id":"a","method":"assay/run","params":[]})"), "params must be an object"},
      {frame(std::string(1'000'000, '[')), "nested more than 1000 levels"},
      {frame(std::string((std::size_t{64} << 20) + 1, ' ')), "the limit is 64 MiB"},
      {"Content-Length: many\r\n\r\n{}", "no valid Content-Length"},
      {"Content-Type: text\r\n\r\n", "no valid Content-Length"}};
  for (const auto& [bytes, complaint] : cases) {
    client.messages.clear();
    client.server.write(bytes);
    client.request("assay/follow");
    EXPECT_THAT(client.messages.front()["error"]["message"].text(), HasSubstr(complaint));
  }
  EXPECT_THAT(client.refusal("assay/run", JsonObject().texts("ids", {})), HasSubstr("is empty"));
  EXPECT_THAT(client.refusal("assay/run", JsonObject().number("ids", 1)), HasSubstr("an array"));
  EXPECT_THAT(client.refusal("assay/report", JsonObject().text("format", "pdf")),
              HasSubstr("not 'pdf'"));
  EXPECT_THAT(client.refusal("textDocument/codeLens"), HasSubstr("uri is missing"));
}

TEST_F(ServerProtocol, EditsOutOfRangeAndUnknownDocumentsDoNoHarm) {
  box.write("go.mod", "module m\n");
  box.write("m_test.go", "package m\n");
  LanguageClient client(command({"serve"}));
  client.initialize();
  client.edit("m_test.go", 0, 0, 0, "never opened");
  client.notify("textDocument/didClose", client.document("other.go"));
  EXPECT_TRUE(client.lenses("../elsewhere_test.go").empty());
  client.open("m_test.go", "package m\n");
  client.edit("m_test.go", 1'000'000, 99, -5, "func TestA(t *testing.T) {}");
  client.edit("m_test.go", -1, 2'000'000'000, 2'000'000'000, "\n");
  client.notify("textDocument/didChange",
                client.document("m_test.go").raw("contentChanges", "[1,{}]"));
  EXPECT_TRUE(client.lenses("m_test.go").contains("Run 3"));
}

TEST_F(ServerProtocol, EndsWithTheProcessOfItsClient) {
  Child editor({{"cat"}, box.path(), environment});
  LanguageClient client(command({"serve"}));
  client.initialize(JsonObject().number("processId", editor.pid()));
  editor.wait();
  EXPECT_TRUE(await_end(client.server.pid()));
}

}  // namespace
}  // namespace assay::test
