// A source file as functions, whose running coverage can see, and a skeleton, which it cannot.
#pragma once

#include <functional>
#include <optional>
#include <string>
#include <string_view>
#include <unordered_map>
#include <vector>

#include "model/changes/coverage.hpp"

namespace assay {

struct CodeFunction {
  /// Unique in its file, and the same after an edit that leaves the skeleton alone.
  std::string key;
  /// Empty for code of the skeleton that runs before the tests. Only its place counts here.
  std::string name;
  Position start;
  /// Where its own code begins, after its signature.
  Position body;
  Position end;
  Hash signature = k_no_hash;
  /// Of its body, apart from the functions in it.
  Hash code = k_no_hash;
  /// Of its whole text. While that is the same, its regions only move.
  Hash text = k_no_hash;
  /// It uses state that outlives a call, so it can hand one test what another has computed.
  bool keeps_state = false;
};

struct CodeOutline {
  /// Of all that lies outside the functions, and that can change what a program does.
  Hash skeleton = k_no_hash;
  /// By their starts.
  std::vector<CodeFunction> functions;
};

std::string encode(const CodeOutline& outline);
std::optional<CodeOutline> decode_outline(std::string_view bytes);

/// Whether a function ran, by what was hit in its file.
bool was_run(const CodeFunction& function, const Regions& hits);

/// How two versions of a file differ. It refers to both.
class CodeChange {
 public:
  /// `does_moving_count` is asked if code has moved, which a test of a logger or a stack trace
  /// sees.
  CodeChange(const CodeOutline& before, const CodeOutline& after,
             const std::function<bool()>& does_moving_count);

  /// Whether only the code of functions has changed, so that only what ran them can notice.
  [[nodiscard]] bool is_within_functions() const { return m_is_within_functions; }
  /// The first changed or moved function that the hits of the earlier version show to have run, or
  /// null.
  [[nodiscard]] const CodeFunction* first_run(const Regions& hits) const;
  /// The hits of the earlier version at their places in the later, where those are known.
  [[nodiscard]] Regions move(Regions hits) const;

 private:
  struct Pair {
    const CodeFunction* before;
    const CodeFunction* after;
  };

  [[nodiscard]] std::optional<Position> move(Position position) const;

  bool m_is_within_functions;
  std::vector<const CodeFunction*> m_changed;
  std::vector<Pair> m_pairs;
};

}  // namespace assay
