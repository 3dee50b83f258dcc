#include "ecosystems/dotnet/run/failure.hpp"

#include <algorithm>
#include <array>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/regex.hpp"
#include "base/text/unicode.hpp"

namespace assay::dotnet {
namespace {

constexpr std::size_t k_max_frames = 50;

std::optional<Comparison> comparison_in(std::string_view message) {
  static const std::array forms{
      // xUnit, NUnit, Expecto and MSTest 4.
      Regex(R"((?mi)^ *expected: +(.*)\n(?: *[-^↑↓].*\n)? *(?:actual|but was): +(.*)$)",
            Regex::Subject::utf8),
      // Expecto, for values of several lines.
      Regex(R"((?s)\nexpected:\n(.*?)\n  actual:\n(.*?)\s*$)"),
      // MSTest 3.
      Regex(
          R"((?s)Assert\.AreEqual failed\..*?Expected:<(.*?)(?: \(\S+\))?>\. .*?Actual:<(.*?)(?: \(\S+\))?>\.)"),
      // TUnit.
      Regex(R"((?m)Expected to be (?:equal to )?(.*)\nbut (?:found|received) (.*)$)"),
  };
  for (const Regex& form : forms) {
    if (const auto groups = form.find(message)) {
      return Comparison{std::string(groups->at(1)), std::string(groups->at(2))};
    }
  }
  return std::nullopt;
}

std::vector<StackFrame> frames_in(std::string_view stack_trace, const std::string& root) {
  static const Regex frame(R"(^\s*at (.*\))(?: in (.*):line (\d+))?\s*$)");
  std::vector<StackFrame> frames;
  for (const std::string_view line : split_lines(stack_trace)) {
    // NUnit goes on to give the frames of each assertion again.
    if (line.starts_with("1)") && !frames.empty()) {
      break;
    }
    if (const auto groups = frame.find(line.substr(line.starts_with("1)") ? 2 : 0))) {
      frames.push_back({std::string(groups->at(1)),
                        {source_path(groups->at(2), root), parse_int(groups->at(3)).value_or(0)}});
    }
  }
  // Some libraries come with the paths of the machine that built them.
  const auto has_no_source = [](const StackFrame& each) {
    return each.location.line == 0 ||
           (is_absolute(each.location.file) && !is_file(each.location.file));
  };
  if (!std::ranges::all_of(frames, has_no_source)) {
    std::erase_if(frames, has_no_source);
  }
  frames.resize(std::min(frames.size(), k_max_frames));
  return frames;
}

}  // namespace

std::string source_path(std::string_view path, const std::string& root) {
  return path.empty() ? "" : shorten_path(normal_path(path), root);
}

void describe_failure(TestResult& result, std::string_view message, std::string_view stack_trace,
                      const std::string& root) {
  const std::string plain = printable_block(replace_all(message, "\r\n", "\n"));
  static const Regex without_blank_ends(R"((?s)^(?:\s*\n)?(.*\S))");
  const auto text = without_blank_ends.find(plain);
  result.message = text ? excerpt_of(text->at(1), k_max_message) : "";
  if (!is_bad(result.verdict)) {
    return;
  }
  result.comparison = comparison_in(plain);
  result.stack = frames_in(stack_trace, root);
  const auto own = std::ranges::find_if(result.stack, [](const StackFrame& frame) {
    return frame.location.line > 0 && !is_absolute(frame.location.file);
  });
  if (own != result.stack.end()) {
    result.location = own->location;
  }
}

}  // namespace assay::dotnet
