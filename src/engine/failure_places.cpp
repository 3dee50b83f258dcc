#include "engine/failure_places.hpp"

#include "base/files.hpp"
#include "base/paths.hpp"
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

/// It moves with the innermost declaration around it, which for a table row's assertion is the
/// parent. Outside them all, it only follows a file that was renamed.
void move_place(Location& place, const std::vector<Location>& before,
                const std::vector<Location>& now) {
  std::string file = place.file;
  for (std::size_t level = 0; level < std::min(before.size(), now.size()); ++level) {
    const auto& [old_file, first, last] = before[level];
    if (old_file != place.file || now[level].line == 0) {
      continue;
    }
    file = now[level].file;
    if (first > 0 && first <= place.line && place.line <= std::max(first, last)) {
      place.line += now[level].line - first;
      break;
    }
  }
  place.file = std::move(file);
}

/// The line nearest to `guess` that has this text, or 0.
int nearest_line(const std::vector<Hash>& lines, Hash text, int guess) {
  if (guess > 0 && std::cmp_less_equal(guess, lines.size()) && lines[guess - 1] == text) {
    return guess;
  }
  int nearest = 0;
  for (int line = 1; std::cmp_less_equal(line, lines.size()); ++line) {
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

void FailurePlaces::follow(const Node& node, TestResult& failure) {
  follow_declarations(node, failure);
  const Location guess = failure.location;
  if (failure.origin.line_text == k_no_hash) {
    return;
  }
  const int line = nearest_line(lines_of(guess.file), failure.origin.line_text, guess.line);
  // The line itself is gone, and the test is all that is left to point at.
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
    const std::string text = read_file(join_path(m_root, file)).value_or("");
    for (const std::string_view line : split_lines(without_bom(text))) {
      known->second.push_back(Hasher().add(trim(line)).value());
    }
  }
  return known->second;
}

}  // namespace assay
