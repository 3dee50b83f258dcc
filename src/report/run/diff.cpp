#include "report/run/diff.hpp"

#include <algorithm>
#include <dtl/dtl.hpp>
#include <span>
#include <vector>

#include "base/text/text.hpp"

namespace assay {
namespace {

constexpr std::size_t k_context = 3;
using Lines = std::vector<std::string_view>;

struct Edit {
  char mark;
  std::string_view line;
};

/// In each run of changes, what was expected comes first.
std::vector<Edit> edits_between(const Lines& from, const Lines& to) {
  dtl::Diff<std::string_view> diff(from, to);
  diff.compose();
  std::vector<Edit> edits;
  for (const auto& [line, change] : diff.getSes().getSequence()) {
    if (change.type == dtl::SES_COMMON) {
      edits.push_back({' ', line});
    } else {
      edits.push_back({change.type == dtl::SES_DELETE ? '-' : '+', line});
    }
  }
  for (auto start = edits.begin(); start != edits.end();) {
    const auto end = std::ranges::find(start, edits.end(), ' ', &Edit::mark);
    std::stable_partition(start, end, [](const Edit& edit) { return edit.mark == '-'; });
    start = end == edits.end() ? end : end + 1;
  }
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
