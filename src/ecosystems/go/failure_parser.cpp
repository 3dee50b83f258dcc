#include "ecosystems/go/failure_parser.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/go/comparisons.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/suites/suite_facts.hpp"

namespace assay::go {
namespace {

constexpr std::string_view k_log_indent = "    ";

/// One call of t.Log, t.Error, t.Skip and the like.
struct LogEntry {
  std::string_view path;
  int line = 0;
  std::string text;
};

std::vector<LogEntry> log_entries(std::string_view output) {
  // An entry starts mid-line after output with no final newline.
  static const Regex head(R"(    (\S.*?\.go):(\d+): (.*))");
  std::vector<LogEntry> entries;
  bool continues = false;
  for (std::string_view line : split_lines(output)) {
    if (continues && line.starts_with("        ")) {
      entries.back().text.append("\n").append(line.substr(2 * k_log_indent.size()));
      continue;
    }
    const auto groups = contains(line, ".go:") ? head.find(line) : std::nullopt;
    continues = groups.has_value();
    if (groups) {
      entries.push_back(
          {(*groups)[1], parse_int((*groups)[2]).value_or(0), std::string((*groups)[3])});
    }
  }
  return entries;
}

std::vector<std::string_view> paragraphs_of(std::string_view text) {
  std::vector<std::string_view> paragraphs;
  while (!text.empty()) {
    paragraphs.push_back(text.substr(0, text.find("\n\n")));
    text.remove_prefix(std::min(paragraphs.back().size() + 2, text.size()));
  }
  return paragraphs;
}

/// Whether a goroutine is only waiting for a subtest, or for its turn.
bool waits_in_testing(std::string_view stack) {
  const auto lines = split_lines(stack);
  const auto top = std::find_if(lines.begin() + 1, lines.end(), [](std::string_view line) {
    return !line.starts_with('\t') && !line.starts_with("runtime.");
  });
  return top != lines.end() && top->starts_with("testing.");
}

/// SIGQUIT makes Go print more than a panic does: the runtime's own frames, and addresses.
std::string without_internals(std::string_view stack) {
  std::string kept;
  bool is_runtimes = false;
  for (const auto line : split_lines(stack)) {
    is_runtimes = line.starts_with('\t') ? is_runtimes : line.starts_with("runtime.");
    const auto addresses = line.find(line.starts_with('\t') ? " fp=" : " gp=");
    if (!is_runtimes) {
      kept.append(line.substr(0, addresses))
          .append(line.substr(std::min(line.find(" [", addresses), line.size()))) += '\n';
    }
  }
  return kept += '\n';
}

}  // namespace

void FailureParser::explain(const Node& test, TestResult& result) const {
  if (result.reason == Reason::crash) {
    explain_crash(result);
  } else if (result.reason == Reason::timeout) {
    explain_hang(test, result);
  } else if (result.verdict != Verdict::errored) {
    explain_logs(test, result);
    // gotest reports a panic as a failure.
    if (result.message.empty()) {
      explain_crash(result);
    }
  }
  result.message = without_harness(result.message);
  result.output = without_harness(result.output);
}

std::optional<Location> FailureParser::own_place(std::string_view path, int line) const {
  // -trimpath turns the folder into an import path.
  const std::string file =
      is_absolute(path) ? std::string(path) : join_path(m_package_folder, name_of(path));
  const bool is_own = parent_of(file) == m_package_folder ||
                      (is_within(file, m_workspace) && !is_within(file, m_goroot));
  if (!is_own || is_harness_file(file) || (!is_absolute(path) && !is_file(file))) {
    return std::nullopt;
  }
  return Location{shorten_path(file, m_workspace), line};
}

std::optional<Location> FailureParser::first_own_frame(std::string_view stack) const {
  static const Regex frame(R"(^\s+(\S.*\.go):(\d+)(?: |$))");
  for (const auto line : split_lines(stack)) {
    if (const auto groups = frame.find(line)) {
      if (auto place = own_place((*groups)[1], parse_int((*groups)[2]).value_or(0))) {
        return place;
      }
    }
  }
  return std::nullopt;
}

/// Go prints logs and errors alike, so only the source can tell them apart.
bool FailureParser::only_logs(const Location& place) const {
  const auto [known, is_new] = m_source_lines.try_emplace(place.file);
  Strings& lines = known->second;
  if (is_new) {
    const std::string text = read_file(join_path(m_workspace, place.file)).value_or("");
    std::ranges::transform(split_lines(text), std::back_inserter(lines),
                           [](std::string_view line) { return std::string(line); });
  }
  if (place.line < 1 || static_cast<std::size_t>(place.line) > lines.size()) {
    return false;
  }
  const std::string& line = lines[place.line - 1];
  return (contains(line, ".Log(") || contains(line, ".Logf(")) && !contains(line, ".Fatal") &&
         !contains(line, ".Skip") && !contains(replace_all(line, ".Error()", ""), ".Error");
}

void FailureParser::explain_logs(const Node& test, TestResult& result) const {
  Strings messages;
  for (LogEntry& entry : log_entries(result.output)) {
    // With a plain *testing.T, gotest's assertions give the caller's place after their own.
    static const Regex caller(R"((?s)^([^\s/]+_test\.go):(\d+): (.*))");
    auto place = own_place(entry.path, entry.line);
    if (const auto groups =
            place && place->file.ends_with("_test.go") ? std::nullopt : caller.find(entry.text)) {
      place = own_place(groups->at(1), parse_int(groups->at(2)).value_or(0));
      entry.text = std::string(groups->at(3));
    }
    if (place && only_logs(*place)) {
      continue;
    }
    if (place && result.location.file.empty() && result.verdict == Verdict::failed) {
      result.location = *place;
    }
    if (!result.comparison && result.verdict == Verdict::failed) {
      result.comparison = comparison_in_log(entry.text);
    }
    messages.emplace_back(trim(entry.text));
  }
  if (messages.empty() && test.key.starts_with("Example") && !result.output.empty()) {
    result.comparison = comparison_in_example(result.output);
    messages.emplace_back(trim(result.output));
  }
  if (const auto race = result.output.find("WARNING: DATA RACE");
      race != std::string::npos && result.location.file.empty()) {
    result.location = first_own_frame(result.output.substr(race)).value_or(Location());
  }
  if (!messages.empty()) {
    result.message = excerpt_of(join(messages, "\n"), k_max_message);
  }
}

void FailureParser::explain_crash(TestResult& result) const {
  const std::string_view output = result.output;
  const auto stacks = output.find("\n\ngoroutine ");
  const std::string_view head =
      output.substr(0, output.find("\n\nruntime stack:")).substr(0, stacks);
  auto start = head.rfind("fatal error: ");
  if (start == std::string_view::npos) {
    // A panic during a panic is indented below the first.
    start = head.rfind("panic: ");
    while (start != std::string_view::npos && start > 0 && head[start - 1] == '\t') {
      start = head.rfind("panic: ", start - 1);
    }
  }
  if (stacks == std::string_view::npos || start == std::string_view::npos) {
    return;
  }
  std::string_view cause = head.substr(start);
  result.message = excerpt_of(cause.substr(0, cause.find(" [recovered")), k_max_message);
  result.location = first_own_frame(output.substr(stacks)).value_or(Location());
  if (result.reason == Reason::crash && consume(cause, "panic: test timed out after ")) {
    result.reason = Reason::timeout;
    result.message = fmt::format("Go's -timeout of {} for the whole package has passed",
                                 cause.substr(0, cause.find('\n')));
  }
}

void FailureParser::explain_hang(const Node& test, TestResult& result) const {
  const auto dump = result.output.rfind("SIGQUIT: quit");
  if (dump == std::string::npos) {
    return;
  }
  const std::string stacks = result.output.substr(dump);
  const std::string name = "." + go_name(function_of(test));
  result.output.resize(dump);
  int best = 0;
  for (const auto stack : paragraphs_of(stacks)) {
    const auto place = stack.starts_with("goroutine ") ? first_own_frame(stack) : std::nullopt;
    if (!place) {
      continue;  // The runtime's own goroutines would bury the ones that matter.
    }
    result.output += without_internals(stack);
    const bool is_own = contains(stack, name + "(") || contains(stack, name + ".");
    const bool holds_line = test.location.line <= place->line &&
                            place->line <= test.location.end_line &&
                            place->file == test.location.file;
    const int score = waits_in_testing(stack) ? 0
                                              : 1 + (is_own ? 4 : 0) + (holds_line ? 2 : 0) +
                                                    (contains(stack, "\ntesting.tRunner(") ? 1 : 0);
    if (score > best) {
      best = score;
      result.location = *place;
    }
  }
  if (best > 0) {
    result.message += fmt::format(", at {}:{}", result.location.file, result.location.line);
  }
}

std::string without_harness(std::string_view text) {
  static const Regex frame(
      R"((?m)^.*\n *\t\S.*/gotest_px?suite_test\.go:\d+.*\n?|\S.*?gotest_px?suite_test\.go:\d+: )");
  std::string kept;
  while (const auto groups = contains(text, "suite_test.go:") ? frame.find(text) : std::nullopt) {
    kept.append(text.begin(), groups->front().begin());
    text = {groups->front().end(), text.end()};
  }
  return kept.append(text);
}

Location place_of_build_error(std::string_view output, const std::string& folder,
                              const std::string& workspace) {
  static const Regex place(R"((?m)^(?:vet: )?(\S.*?\.\w+):(\d+)(?::\d+)?: )");
  const auto groups = place.find(output);
  if (!groups) {
    return {};
  }
  return {shorten_path(normal_path(join_path(folder, (*groups)[1])), workspace),
          parse_int((*groups)[2]).value_or(0)};
}

}  // namespace assay::go
