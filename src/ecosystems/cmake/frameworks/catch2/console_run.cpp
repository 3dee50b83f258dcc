#include "ecosystems/cmake/frameworks/catch2/console_run.hpp"

#include <ranges>
#include <set>

#include "base/text/regex.hpp"
#include "ecosystems/cmake/frameworks/catch2/decoder.hpp"
#include "ecosystems/cmake/project/tokens.hpp"

namespace assay::cmake {
namespace {

/// From the first failed assertion up to the totals.
std::string failures_in(std::string_view output) {
  const std::size_t first = output.find(": FAILED");
  if (first == std::string_view::npos) {
    return "";
  }
  output.remove_prefix(output.rfind('\n', first) + 1);
  return std::string(trim(output.substr(0, output.find("\n====="))));
}

}  // namespace

bool needs_real_streams(std::string_view source, int version) {
  static const Regex mention(R"(\b(dup2|freopen|fork)\b)");
  std::set<std::string_view> words;
  Tokens tokens(mention.found_in(source) ? source : "");
  for (std::string_view word = tokens.next(); !word.empty(); word = tokens.next()) {
    words.insert(word);
  }
  return words.contains("dup2") || words.contains("freopen") ||
         (version == 2 && words.contains("fork") && words.contains("exit"));
}

ConsoleRun::ConsoleRun(const Node& test, int version, bool accepts_skips, EventSink& events)
    : m_version(version), m_accepts_skips(accepts_skips), m_events(events) {
  for (const Node* node = &test; node->kind != Kind::group; node = node->parent) {
    m_path.push_back(events.ref_of(*node));
  }
  events.emit(event::Started{m_path.back()});
}

void ConsoleRun::feed(std::string_view bytes) {
  m_output.append(bytes);
  m_events.emit(event::Output{m_path.back(), bytes});
}

Conclusion ConsoleRun::finish(const Exit& exit) {
  static const Regex totals(R"(All tests passed|test cases: +\d)");
  if (exit.signal != 0 || !totals.found_in(m_output.text())) {
    return Vanished{};
  }
  TestResult result{.verdict = Verdict::passed};
  if (m_version > 2 && exit.code == k_all_skipped_code) {
    result.verdict = Verdict::skipped;
  } else if (!exit.ok()) {
    result = {.verdict = Verdict::failed, .message = failures_in(m_output.text())};
  }
  for (const TestRef section : m_path | std::views::reverse | std::views::drop(1)) {
    m_events.emit(event::Started{section});
  }
  for (const TestRef part : m_path) {
    m_events.emit(event::Ended{part, result});
  }
  return Finished{.explains_exit = m_accepts_skips && result.verdict == Verdict::skipped};
}
}  // namespace assay::cmake
