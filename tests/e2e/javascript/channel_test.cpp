#include <gmock/gmock.h>

#include "base/text/json_object.hpp"
#include "support/assay.hpp"
#include "support/chunks.hpp"

namespace assay::test {
namespace {

using JavaScriptChannel = AssayTest;

TEST_F(JavaScriptChannel, GivesTheSameOrdersHoweverTheyAreCutIntoChunks) {
  const Strings titles{"é\r\n", "", "\U0001F600\u2028\u2029", std::string(200, 'x')};
  std::string sent;
  for (const std::string& title : titles) {
    sent += JsonObject().text("title", title).line();
  }
  constexpr unsigned k_seeds = 40;
  JsonArray cuttings;
  for (unsigned seed = 0; seed < k_seeds; ++seed) {
    JsonArray sizes;
    feed_in_chunks(sent, seed,
                   [&](std::string_view piece) { sizes.raw(std::to_string(piece.size())); });
    cuttings.raw(sizes.json());
  }
  box.write("feed.cjs", R"(const { Readable } = require("node:stream");
    const [script, sent, cuttings] = process.argv.slice(2);
    const { Channel } = require(script);
    const bytes = Buffer.from(sent);
    JSON.parse(cuttings).forEach(async (sizes) => {
      let start = 0;
      const channel = new Channel(Readable.from(sizes.map((size) => bytes.subarray(start, (start += size)))));
      const titles = [];
      for (let order; (order = await channel.nextOrder()).type !== "quit"; ) titles.push(order.title);
      console.log(JSON.stringify({ type: "read", titles }));
    });)");
  const Answer answer{other(
      {"node", "feed.cjs", source_path("runtime/javascript/channel.cjs"), sent, cuttings.json()})};
  ASSERT_EQ(answer.lines("read").size(), k_seeds) << answer.errors;
  for (const Json& read : answer.lines("read")) {
    EXPECT_EQ(read["titles"].texts(), titles);
  }
}

}  // namespace
}  // namespace assay::test
