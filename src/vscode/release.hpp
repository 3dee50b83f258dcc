#pragma once

#include <optional>
#include <string>
#include <string_view>

#include "node/version_range.hpp"

namespace assay::vscode {

/// VS Code 1.66 is the first with Node 16, which the bridge needs.
constexpr node::Version k_oldest_host{1, 66, 0};

/// A build of VS Code, as @vscode/test-electron lets a project name it.
struct Release {
  /// "1.96.0", "1.97.0-insider", "stable", "insiders" or a commit. Empty for the newest that the
  /// extension supports.
  std::string id;
  /// False for one that is built, and not yet published.
  bool is_released = true;

  static std::optional<Release> parse(std::string_view text);

  [[nodiscard]] std::optional<node::Version> version() const;
  [[nodiscard]] bool is_commit() const;
  [[nodiscard]] bool is_insiders() const;
  /// Only the update server knows which build it means.
  [[nodiscard]] bool is_moving() const { return !is_commit() && !version(); }
  /// For a message.
  [[nodiscard]] std::string title() const {
    return id.empty() ? "in its newest supported version" : id;
  }
};

}  // namespace assay::vscode
