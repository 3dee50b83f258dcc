// What an ecosystem knows of how a change to a file reaches a test. It only reads files.
#pragma once

#include <algorithm>
#include <memory>
#include <optional>
#include <string>
#include <string_view>

#include "base/git/visible_files.hpp"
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
  /// Whether an edit still reaches tests that are running.
  [[nodiscard]] virtual bool loads_sources_late() const { return false; }

  /// Every file that a project's tests may depend on and that its build's inputs may not cover.
  [[nodiscard]] virtual Strings files_of(const Project& project, VisibleFiles& files) const {
    const std::string& folder = project.name.folder;
    Strings found = files.below(folder, [&](const std::string& inner) {
      return inner != join_path(folder, "coverage") && !is_built(files.root(), inner);
    });
    Strings sources = project.sources;
    std::ranges::copy_if(files.files_in(folder), std::back_inserter(sources),
                         [&](const std::string& file) { return is_source(file); });
    drop_reports(found, files.root(), folder, sources);
    return found;
  }
  /// Nothing for a file whose every change counts. Pure, and called from many threads.
  [[nodiscard]] virtual std::optional<CodeOutline> outline(const std::string& /*file*/,
                                                           std::string_view /*text*/) const {
    return std::nullopt;
  }
  /// Without one, each test depends on all the inputs of its project.
  [[nodiscard]] virtual std::unique_ptr<DependencyGraph> graph(const Project& /*project*/,
                                                               const Node& /*top*/,
                                                               const std::string& /*root*/,
                                                               const Settings& /*settings*/) const {
    return nullptr;
  }
};

}  // namespace assay
