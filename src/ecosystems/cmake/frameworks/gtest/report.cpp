#include "ecosystems/cmake/frameworks/gtest/report.hpp"

#include <unordered_map>

#include "base/fs/files.hpp"
#include "base/text/json.hpp"

namespace assay::cmake {
namespace {

/// Where `char` is signed, GoogleTest escapes each byte of UTF-8 as if it were a character.
std::string with_bytes_restored(std::string_view json) {
  std::string restored;
  for (auto slash = json.find('\\'); slash != std::string_view::npos; slash = json.find('\\')) {
    restored += json.substr(0, slash);
    json.remove_prefix(slash);
    const int byte = json.starts_with("\\u00") ? parse_int(json.substr(4, 2), 16).value_or(0) : 0;
    const std::string_view escape = json.substr(0, byte >= 0x80 ? 6 : 2);
    restored += byte >= 0x80 ? std::string(1, static_cast<char>(byte)) : std::string(escape);
    json.remove_prefix(escape.size());
  }
  return restored.append(json);
}

std::optional<std::string> optional_text(const Json& value) {
  return value.exists() ? std::optional(value.text()) : std::nullopt;
}

std::optional<TestResult> result_of(const Json& test) {
  // A test that a global set-up skipped is "completed", at time zero.
  const bool is_skipped = test["result"].text() == "SKIPPED";
  if (test["status"].text() != "RUN" ||
      (!is_skipped && test["timestamp"].text().starts_with("19"))) {
    return std::nullopt;
  }
  TestResult result{.verdict = is_skipped ? Verdict::skipped : Verdict::passed,
                    .duration = parse_duration(test["time"].text()).value_or(Duration())};
  for (const Json& failure : test["failures"].items()) {
    // "file:line\nmessage", reworded as the console has it.
    std::string text = failure["failure"].text();
    result.verdict = Verdict::failed;
    result.output += text.insert(std::min(text.find('\n'), text.size()), ": Failure") + "\n";
  }
  return result;
}

/// Groups in the order in which they first come.
class Groups {
 public:
  std::vector<ListedNode>& children_of(std::vector<ListedNode>& siblings, const std::string& path,
                                       NodeInfo report) {
    const auto [index, is_new] = m_indexes.try_emplace(path, siblings.size());
    if (is_new) {
      report.kind = Kind::group;
      siblings.push_back({std::move(report), std::vector<ListedNode>()});
    }
    auto& children = siblings[index->second].children;
    return children ? *children : children.emplace();
  }

 private:
  std::unordered_map<std::string, std::size_t> m_indexes;
};

}  // namespace

bool GTestCase::is_disabled() const {
  return contains("/" + suite + "/" + name, "/DISABLED_");
}

Result<std::vector<GTestCase>> read_gtest_report(const std::string& path) {
  const auto report = read_file(path).map(with_bytes_restored).and_then(Json::parse);
  if (!report) {
    return fail(report.error());
  }
  std::vector<GTestCase> cases;
  for (const Json& suite : (*report)["testsuites"].items()) {
    for (const Json& test : suite["testsuite"].items()) {
      cases.push_back({suite["name"].text(), test["name"].text(), optional_text(test["type_param"]),
                       optional_text(test["value_param"]), test["file"].text(),
                       test["line"].integer(), result_of(test)});
    }
  }
  return cases;
}

std::vector<ListedNode> arrange(const std::vector<GTestCase>& cases, const PathResolver& places) {
  std::vector<ListedNode> suites;
  Groups groups;
  std::unordered_map<std::string, int> occurrences;
  for (const GTestCase& each : cases) {
    NodeInfo leaf{.key = each.name,
                  .occurrence = ++occurrences[each.full_name()],
                  .handle = each.full_name(),
                  .location = places.at(each.file, each.line)};
    std::string suite = each.suite;
    std::string test = each.name;
    if (each.type_parameter) {
      suite = suite.substr(0, suite.rfind('/'));
      leaf.description = "TypeParam = " + *each.type_parameter;
    } else if (each.value_parameter) {
      test = test.substr(0, test.find('/'));
      leaf.description = "GetParam() = " + *each.value_parameter;
    }
    const bool is_instance = each.type_parameter || each.value_parameter;
    suite.erase(0, is_instance ? suite.rfind('/') + 1 : 0);
    auto* siblings = &groups.children_of(suites, suite, {.key = suite, .location = leaf.location});
    if (is_instance) {
      siblings = &groups.children_of(*siblings, fmt::format("{}\n{}", suite, test),
                                     {.key = test, .location = leaf.location});
      leaf.key = leaf.handle;
    }
    siblings->push_back({std::move(leaf)});
  }
  return suites;
}

}  // namespace assay::cmake
