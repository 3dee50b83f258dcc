#include "ecosystems/dotnet/run/catalog.hpp"

#include <gmock/gmock.h>

namespace assay::dotnet {
namespace {

std::string labels_of(const std::vector<ListedNode>& listings) {
  Strings parts;
  for (const auto& [report, children] : listings) {
    parts.push_back((report.label.empty() ? report.key : report.label) +
                    (children ? "{" + labels_of(*children) + "}" : ""));
  }
  return join(parts, ", ");
}

std::string tree_of(std::vector<TestCase> cases) {
  return labels_of(Catalog(std::move(cases)).listings());
}

/// From a runner that says nothing but these two names.
TestCase named(std::string_view full_name, std::string display_name, const Strings& declared = {}) {
  TestCase test{.display_name = std::move(display_name)};
  take_full_name(test, full_name, "", "", declared);
  return test;
}

TestCase signed_as(std::string_view type, std::string_view method, std::string display_name) {
  TestCase test{.display_name = std::move(display_name)};
  take_signature(test, type, method);
  return test;
}

TEST(DotNetCatalog, OnlyATypeIsCutAtDotsAndPluses) {
  EXPECT_EQ(tree_of({named(R"(A.B.Outer+Inner.M(1.5,"a.b).+"))", R"(M(1.5,"a.b).+"))")}),
            R"(A.B{Outer{Inner{M{M(1.5,"a.b).+")}}}})");
  EXPECT_EQ(tree_of({named("T.M", "T.M(share: 0.75)")}), "T{M{M(share: 0.75)}}");
  EXPECT_EQ(tree_of({named("T.M<Int32>(2)", "M<Int32>(2)")}), "T{M{M<Int32>(2)}}");
}

TEST(DotNetCatalog, TheSourceTellsADotInAMethodFromOneInAType) {
  EXPECT_EQ(tree_of({named("A.T.x.y", "x.y", {"x.y"})}), "A{T{x.y}}");
  EXPECT_EQ(tree_of({named("A.T.f(x)", "f(x)", {"f(x)"})}), "A{T{f(x)}}");
  EXPECT_EQ(tree_of({named("A.T.adds (or so)", "adds (or so)")}), "A{T{adds (or so)}}");
}

TEST(DotNetCatalog, EachInstanceOfAClassIsAGroup) {
  EXPECT_EQ(tree_of({named("A.T(1.5).M", "M"), named("A.T(2).M", "M"),
                     named("A.Box<System.Int32>.M", "M")}),
            "A{Box<System.Int32>{M}, T(1.5){M}, T(2){M}}");
}

TEST(DotNetCatalog, ASignatureLosesItsParameterTypes) {
  EXPECT_EQ(tree_of({signed_as("A.T", "M(System.Int32)", "M (1)"),
                     signed_as("A.T", "'it\\'s (so)'", "it's (so)")}),
            "A{T{M{M (1)}, it's (so)}}");
}

TEST(DotNetCatalog, RenamedRowsStayUnderTheirMethod) {
  EXPECT_EQ(tree_of({signed_as("T", "M", "one.half"), signed_as("T", "M", "one.half"),
                     signed_as("T", "N", "shown")}),
            "T{M{one.half, one.half}, shown}");
}

TEST(DotNetCatalog, ListsAreTakenAsTheyAre) {
  EXPECT_EQ(tree_of({{.path = {"a.b"}}, {.path = {"a", "b"}}, {.path = {"a"}}}), "a.b, a{b}, a");
}

TEST(DotNetCatalog, KeptCasesThatAreCutShortAreRefused) {
  const std::string bytes = encode(std::vector<TestCase>{named("T.M", "shown")});
  EXPECT_EQ(tree_of(decode_cases(bytes).value_or(std::vector<TestCase>())), "T{shown}");
  for (std::size_t size = 0; size < bytes.size(); ++size) {
    EXPECT_FALSE(decode_cases(bytes.substr(0, size))) << size;
  }
}

}  // namespace
}  // namespace assay::dotnet
