#include "report/run/diff.hpp"

#include <algorithm>
#include <span>
#include <vector>

#include "base/text/text.hpp"

namespace assay {
namespace {

constexpr std::size_t k_context = 3;
/// Past this many pairs of lines, the differing middle is shown as one change.
constexpr std::size_t k_max_pairs = 4'000'000;

using Lines = std::span<const std::string_view>;

struct Edit {
  char mark;
  std::string_view line;
};

void add_all(std::vector<Edit>& edits, char mark, Lines lines) {
  for (const std::string_view line : lines) {
    edits.push_back({mark, line});
  }
}

/// By the longest common subsequence.
void align(Lines from, Lines to, std::vector<Edit>& edits) {
  std::size_t left = 0;
  std::size_t right = 0;
  if (from.size() * to.size() <= k_max_pairs) {
    std::vector common(from.size() + 1, std::vector<int>(to.size() + 1));
    for (std::size_t row = from.size(); row-- > 0;) {
      for (std::size_t column = to.size(); column-- > 0;) {
        common[row][column] = from[row] == to[column]
                                  ? common[row + 1][column + 1] + 1
                                  : std::max(common[row + 1][column], common[row][column + 1]);
      }
    }
    while (left < from.size() && right < to.size()) {
      if (from[left] == to[right]) {
        edits.push_back({' ', from[left++]});
        ++right;
      } else if (common[left + 1][right] >= common[left][right + 1]) {
        edits.push_back({'-', from[left++]});
      } else {
        edits.push_back({'+', to[right++]});
      }
    }
  }
  add_all(edits, '-', from.subspan(left));
  add_all(edits, '+', to.subspan(right));
}

std::vector<Edit> edits_between(Lines from, Lines to) {
  const auto head = static_cast<std::size_t>(std::ranges::mismatch(from, to).in1 - from.begin());
  std::size_t tail = 0;
  while (head + tail < std::min(from.size(), to.size()) &&
         from[from.size() - tail - 1] == to[to.size() - tail - 1]) {
    ++tail;
  }
  std::vector<Edit> edits;
  add_all(edits, ' ', from.first(head));
  align(from.subspan(head, from.size() - head - tail), to.subspan(head, to.size() - head - tail),
        edits);
  add_all(edits, ' ', from.last(tail));
  return edits;
}

}  // namespace

std::string diff_of(const Comparison& comparison) {
  const auto expected = split(comparison.expected, '\n');
  const auto actual = split(comparison.actual, '\n');
  const std::vector<Edit> edits = edits_between(expected, actual);
  std::string text = "- expected\n+ actual\n\n";
  bool is_eliding = false;
  for (std::size_t index = 0; index < edits.size(); ++index) {
    const std::size_t first = index - std::min(index, k_context);
    const std::size_t last = std::min(edits.size(), index + k_context + 1);
    const auto& [mark, line] = edits[index];
    if (std::ranges::any_of(std::span(edits).subspan(first, last - first),
                            [](const Edit& near) { return near.mark != ' '; })) {
      // A line ending may be the only difference.
      text += fmt::format("{} {}\n", mark, replace_all(line, "\r", mark == ' ' ? "" : "\\r"));
      is_eliding = false;
    } else if (!std::exchange(is_eliding, true)) {
      text += "  ...\n";
    }
  }
  return text;
}

}  // namespace assay
