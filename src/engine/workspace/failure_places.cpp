#include "engine/workspace/failure_places.hpp"

#include <limits>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "store/store.hpp"

namespace assay {
namespace {

std::vector<Location> declarations_around(const Node& node) {
  std::vector<Location> places;
  for (const Node* around = &node; around != nullptr; around = around->parent) {
    places.push_back(around->location);
  }
  return places;
}

/// The level of the innermost declaration around a place. For a table row's assertion, that is the
/// parent's.
std::optional<std::size_t> level_around(const Location& place, const std::vector<Location>& before,
                                        const std::vector<Location>& now) {
  for (std::size_t level = 0; level < std::min(before.size(), now.size()); ++level) {
    const auto& [file, first, last] = before[level];
    if (file == place.file && now[level].line > 0 && first > 0 && first <= place.line &&
        place.line <= std::max(first, last)) {
      return level;
    }
  }
  return std::nullopt;
}

/// Outside all the declarations, it only follows a file that was renamed.
void move_place(Location& place, const std::vector<Location>& before,
                const std::vector<Location>& now) {
  if (const auto level = level_around(place, before, now)) {
    place = {now[*level].file, place.line + now[*level].line - before[*level].line};
  } else if (!before.empty() && before.front().file == place.file && !now.front().file.empty()) {
    place.file = now.front().file;
  }
}

/// The line of `range` that has this text and is nearest to `guess`, or 0.
int nearest_line(const std::vector<Hash>& lines, const Location& range, Hash text, int guess) {
  int nearest = 0;
  for (int line = range.line; line <= range.end_line && std::cmp_less_equal(line, lines.size());
       ++line) {
    if (lines[line - 1] == text &&
        (nearest == 0 || std::abs(line - guess) <= std::abs(nearest - guess))) {
      nearest = line;
    }
  }
  return nearest;
}

}  // namespace

void follow_declarations(const Node& node, TestResult& failure) {
  const std::vector<Location> before =
      std::exchange(failure.origin.declarations, declarations_around(node));
  move_place(failure.location, before, failure.origin.declarations);
  for (StackFrame& frame : failure.stack) {
    move_place(frame.location, before, failure.origin.declarations);
  }
}

Origin FailurePlaces::origin_of(const Node& node, const TestResult& result) {
  if (!is_bad(result.verdict)) {
    return {};
  }
  Origin origin{.declarations = declarations_around(node)};
  if (const auto& [file, line, end_line] = result.location;
      line > 0 && std::cmp_less_equal(line, lines_of(file).size())) {
    origin.line_text = lines_of(file)[line - 1];
  }
  return origin;
}

Failures FailurePlaces::read(Store& store, const Tree& tree) {
  Failures failures = store.failures(tree.root().id);
  for (auto& [id, failure] : failures) {
    if (const Node* node = tree.find(id)) {
      follow(*node, failure);
    }
  }
  return failures;
}

Strings FailurePlaces::files_read() const {
  Strings files;
  for (const auto& [file, lines] : m_lines) {
    files.push_back(file);
  }
  return files;
}

void FailurePlaces::follow(const Node& node, TestResult& failure) {
  const std::vector<Location> before = failure.origin.declarations;
  const Location stored = failure.location;
  follow_declarations(node, failure);
  const std::vector<Location>& now = failure.origin.declarations;
  const std::optional<std::size_t> level = level_around(stored, before, now);
  const Location guess = failure.location;
  if (failure.origin.line_text == k_no_hash) {
    return;
  }
  // Other tests often have a line of the same text.
  Location range{guess.file, 1, std::numeric_limits<int>::max()};
  bool has_same_length = false;
  if (level) {
    range = {guess.file, now[*level].line, std::max(now[*level].line, now[*level].end_line)};
    has_same_length =
        now[*level].end_line - now[*level].line == before[*level].end_line - before[*level].line;
  }
  // A line that was edited is still there, if its test has gained and lost none.
  const int line = has_same_length ? guess.line
                                   : nearest_line(lines_of(guess.file), range,
                                                  failure.origin.line_text, guess.line);
  failure.location = line == 0 ? node.location : Location{guess.file, line};
  for (StackFrame& frame : failure.stack) {
    if (line > 0 && frame.location.file == guess.file && frame.location.line == guess.line) {
      frame.location.line = line;
    }
  }
}

const std::vector<Hash>& FailurePlaces::lines_of(const std::string& file) {
  const auto [known, is_new] = m_lines.try_emplace(file);
  if (is_new) {
    const std::string text = read_text(join_path(m_root, file)).value_or("");
    for (const std::string_view line : split_lines(text)) {
      known->second.push_back(Hasher().add(trim(line)).value());
    }
  }
  return known->second;
}

}  // namespace assay
