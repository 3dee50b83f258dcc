#pragma once

#include <cstdint>
#include <optional>
#include <string>
#include <string_view>

#include "base/result.hpp"
#include "model/tree/node.hpp"

namespace assay {

/// A file in the corpus of a fuzz target, which runs as a subtest of the file's name.
struct Crasher {
  enum class State : std::uint8_t { failing, fixed, unknown, malformed };

  const Node* target = nullptr;
  std::string file;
  /// git does not track it.
  bool is_pending = true;
  /// Its values, as source code.
  Result<Strings> input;
  std::optional<TestResult> replay;

  [[nodiscard]] std::string id() const;
  [[nodiscard]] State state() const;
  /// Why it fails, is malformed or could not be replayed.
  [[nodiscard]] std::string cause() const;
};

std::string_view name_of(Crasher::State state);

/// What has become of a crasher that was to be a seed.
struct Promotion {
  Crasher crasher;
  /// Of the seed.
  Result<Location> place;
};

}  // namespace assay
