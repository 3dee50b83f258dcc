#pragma once

#include <string>

#include "base/text/json.hpp"
#include "node/version_range.hpp"

namespace assay::vscode {

/// What a host needs to know of an extension's manifest.
struct Extension {
  std::string folder;
  /// "publisher.name".
  std::string id;
  /// `engines.vscode`, as it is written and as it reads.
  std::string engine_text;
  node::VersionRange engine;
  /// As the manifest gives it; empty for an extension with no code.
  std::string main;
  /// Without those that are built in.
  Strings dependencies;

  /// The file that `main` names. It exists only once the extension is compiled.
  [[nodiscard]] Result<std::string> entry() const;
};

Result<Extension> read_extension(const std::string& folder);

}  // namespace assay::vscode
