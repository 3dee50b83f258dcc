#include <gmock/gmock.h>
#include <set>

#include "base/fs/paths.hpp"
#include "support/assay.hpp"

namespace assay::test {
namespace {

/// Verdicts by package and by Go's own name for a test.
using ByName = std::multimap<std::pair<std::string, std::string>, std::string>;

/// Go's own source, with `go test -json` as the oracle.
class GoOracle : public GoTest {
 protected:
  void SetUp() override {
    GoTest::SetUp();
    if (!IsSkipped()) {
      m_source = real_path(join_path(trim(other({"go", "env", "GOROOT"}).output), "src")).value();
      environment["ASSAY_STATE_DIR"] = box.path("state");
      environment["GOFLAGS"] = is_full_run() ? "" : "-short";
    }
  }

  [[nodiscard]] ByName from_go(const Strings& packages) const {
    Strings arguments{"go", "test", "-json", "-count=1"};
    for (const std::string& package : packages) {
      arguments.push_back(package + "/...");
    }
    const std::map<std::string, std::string> verdicts{
        {"pass", "passed"}, {"fail", "failed"}, {"skip", "skipped"}};
    ByName found;
    const std::string output = other(arguments).output;
    for (const auto line : split_lines(output)) {
      const Json event = Json::parse(line).value();
      if (const auto verdict = verdicts.find(event["Action"].text());
          verdict != verdicts.end() && event["Test"].exists()) {
        found.emplace(std::pair(event["Package"].text(), event["Test"].text()), verdict->second);
      }
    }
    return found;
  }

  [[nodiscard]] ByName from_assay(Strings packages) const {
    append(packages, {"-C", m_source});
    ByName found;
    for (const Json& result : run(packages).lines("result")) {
      found.emplace(std::pair(result["path"].texts().at(0), go_name(result["id"].text())),
                    result["verdict"].text());
    }
    return found;
  }

  [[nodiscard]] const std::string& source() const { return m_source; }

 private:
  /// The keys in an id are Go's names.
  static std::string go_name(const std::string& id) {
    const auto start = id.find("::");
    const std::string name =
        start == std::string::npos ? "" : replace_all(id.substr(start + 2), "::", "/");
    std::string plain;
    for (std::size_t at = 0; at < name.size(); ++at) {
      if (name[at] == '@') {
        at = std::min(name.find('/', at), name.size()) - 1;
      } else if (name[at] == '%') {
        plain += static_cast<char>(parse_int(name.substr(at + 1, 2), 16).value());
        at += 2;
      } else {
        plain += name[at];
      }
    }
    return plain;
  }

  std::string m_source;
};

TEST_F(GoOracle, SLOW_EveryVerdictInStandardPackagesEqualsGos) {
  // Not `errors`, whose subtests have addresses in their names.
  const auto names = split(
      "bufio bytes cmp container/heap container/list context encoding/base32 encoding/base64 "
      "encoding/csv encoding/hex encoding/json flag fmt html/template io/fs log/slog maps mime "
      "net/netip net/url path slices sort strconv strings text/template unicode/utf8",
      ' ');
  const Strings packages(names.begin(), names.end());
  const ByName expected = from_go(packages);
  const ByName actual = from_assay(packages);
  std::set<std::string> covered;
  for (const auto& [name, verdict] : expected) {
    covered.insert(name.first);
  }
  EXPECT_GE(covered.size(), packages.size());
  const std::multiset<ByName::value_type> go_set(expected.begin(), expected.end());
  const std::multiset<ByName::value_type> assay_set(actual.begin(), actual.end());
  ByName differences;
  std::ranges::set_symmetric_difference(go_set, assay_set,
                                        std::inserter(differences, differences.end()));
  EXPECT_EQ(differences, ByName());
  fmt::print("{} verdicts in {} packages\n", actual.size(), covered.size());
}

TEST_F(GoOracle, TheListingOfAllOfGoEqualsGoParsers) {
  const Finished parsed = other({"go", "run", "-C", source_path("bench"), "./goparser", source()});
  ASSERT_EQ(parsed.code, 0) << parsed.errors;
  const auto lines = split_lines(parsed.output);
  std::multiset<std::string> differences(lines.begin(), lines.end());
  EXPECT_GT(differences.size(), 8'000);
  for (const Json& node : list({"-C", source()}).lines("node")) {
    if (const Strings path = node["path"].texts(); path.size() == 2) {
      const std::string line = fmt::format("{} {}", place(node), path[1]);
      if (differences.extract(line).empty()) {
        differences.insert("only assay: " + line);
      }
    }
  }
  EXPECT_THAT(differences, testing::IsEmpty());
}

}  // namespace
}  // namespace assay::test
