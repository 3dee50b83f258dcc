// An ecosystem's optional means of searching for inputs that fail, and of keeping them as seeds.
#pragma once

#include <functional>
#include <span>
#include <string>

#include "base/async/task.hpp"
#include "interfaces/capabilities/source_editor.hpp"
#include "interfaces/services.hpp"
#include "model/bench/crasher.hpp"
#include "model/settings.hpp"

namespace assay {

/// One turn of a fuzz target.
struct FuzzSlice {
  Duration time{};
  int workers = 1;
  std::function<void(const FuzzProgress&)> on_progress;
};

class Fuzzer {
 public:
  virtual ~Fuzzer() = default;

  /// The engine finds new crashers itself, in the target's corpus.
  virtual Task<TestResult> search(const Node& target, const FuzzSlice& turn) = 0;
};

/// The fuzz target that some crashers belong to.
struct CorpusOwner {
  RunServices& services;
  const Project& project;
  const Settings& settings;
  const Node& target;
  /// Of the target's file.
  std::string_view text;
};

struct SeedEdits {
  std::set<TextEdit> edits;
  /// The line of each crasher's seed, once they are made.
  std::vector<int> lines;
};

class Corpus {
 public:
  virtual ~Corpus() = default;

  /// Holds a file for each of the target's kept inputs. It may not exist.
  [[nodiscard]] virtual std::string folder_of(const Node& target) const = 0;
  /// Gives each its `input`.
  virtual Task<> decode(const CorpusOwner& owner, std::span<Crasher> crashers) const = 0;
  /// What a target's output says against a file that it could not load. Empty if nothing.
  [[nodiscard]] virtual std::string objection_to(const Crasher& crasher,
                                                 std::string_view output) const = 0;
  /// The edits of the target's file that make seeds of them.
  [[nodiscard]] virtual Result<SeedEdits> add_seeds(const CorpusOwner& owner,
                                                    std::span<const Crasher> crashers) const = 0;
  /// Whether the project would compile with this text in that file.
  [[nodiscard]] virtual Task<Result<>> check(const CorpusOwner& owner, std::string text) const = 0;
};

}  // namespace assay
