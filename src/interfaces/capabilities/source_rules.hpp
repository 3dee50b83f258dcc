// What an ecosystem knows of how a change to a file reaches a test. It only reads files.
#pragma once

#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "interfaces/services.hpp"
#include "model/changes/code_outline.hpp"

namespace assay {

/// Which of a project's tests depend on which of its files, where that is finer than its build.
class DependencyGraph {
 public:
  enum class Link : std::uint8_t {
    none,
    /// The test may run the file's code.
    runs,
    /// It may use the file in a way that coverage cannot see.
    reads,
  };

  virtual ~DependencyGraph() = default;

  /// `file` has changed, or has come or gone.
  virtual Link link(const Node& test, const std::string& file) = 0;
};

/// What a file's text shows that its tests may use, where no record can tell.
struct SourceHints {
  /// Its tests may read, compile or load code that is no input of their build.
  bool uses_other_code = false;
  /// Its build may. That counts only where no build has been compared with the last one.
  bool builds_other_code = false;
  /// It may ask where its callers are in their files.
  bool sees_positions = false;
  /// It may read variables that it does not name, as by starting a program.
  bool reads_any_variable = false;
  /// What it names that could be variables.
  Strings variables;
};

class SourceRules {
 public:
  virtual ~SourceRules() = default;

  /// Whether a file is code that its builds could take in, going by the name alone.
  [[nodiscard]] virtual bool is_source(std::string_view file) const = 0;
  /// Whether a file or a folder is where its builds write.
  [[nodiscard]] virtual bool is_built(const std::string& /*root*/,
                                      std::string_view /*path*/) const {
    return false;
  }
  /// Whether a node is a check beside the tests, such as a linter, which no change selects.
  [[nodiscard]] virtual bool is_check(const Node& /*test*/) const { return false; }
  /// Whether an edit still reaches tests that are running.
  [[nodiscard]] virtual bool loads_sources_late() const { return false; }

  /// Whether its inputs hold all the code that its tests run, so that `hints` can rule things out.
  [[nodiscard]] virtual bool has_all_code_in_inputs() const { return false; }
  /// Whether a variable counts though no test is known to read it. For one that has all
  /// code in its inputs.
  [[nodiscard]] virtual bool matters_to_tools(std::string_view /*variable*/) const { return false; }
  /// For each of the inputs of a build, by its absolute path. Called from many threads.
  [[nodiscard]] virtual SourceHints hints(const std::string& /*file*/) const { return {}; }
  /// Nothing for a file whose every change counts. Pure, and called from many threads.
  [[nodiscard]] virtual std::optional<CodeOutline> outline(const std::string& /*file*/,
                                                           std::string_view /*text*/) const {
    return std::nullopt;
  }
  /// What a cover profile calls a file, by its absolute path. Empty for one that none can hold.
  [[nodiscard]] virtual std::string profile_name(const std::string& /*file*/) const { return {}; }
  /// Without one, each test depends on all the inputs of its project.
  [[nodiscard]] virtual std::unique_ptr<DependencyGraph> graph(const Project& /*project*/,
                                                               const Node& /*top*/,
                                                               const std::string& /*root*/) const {
    return nullptr;
  }
};

}  // namespace assay
