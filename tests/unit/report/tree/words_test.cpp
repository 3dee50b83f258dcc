#include "report/tree/words.hpp"

#include <gtest/gtest.h>

namespace assay::test {
namespace {

TEST(Words, AnIdentifierBecomesAPhrase) {
  EXPECT_EQ(as_words("TestCartTestSuite"), "Cart");
  EXPECT_EQ(as_words("TestAddItem"), "Add item");
  EXPECT_EQ(as_words("TestParsesHTTPHeadersAndURLs"), "Parses HTTP headers and URLs");
  EXPECT_EQ(as_words("Test_empty_cart"), "empty cart");
  EXPECT_EQ(as_words("TestUTF8Decoding"), "UTF8 decoding");
  EXPECT_EQ(as_words("TestHasAPlanA"), "Has a plan A");
  EXPECT_EQ(as_words("ParserTests"), "Parser");
}

TEST(Words, AnythingElseStaysAsItWasWritten) {
  for (const char* name :
       {"", "_", "Test", "Testable", "parseInt", "GET /a_b", "a.test.ts", "Größe"}) {
    EXPECT_EQ(as_words(name), name);
  }
}

}  // namespace
}  // namespace assay::test
