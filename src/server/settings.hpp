#pragma once

#include "base/text/json.hpp"
#include "engine/workspace/config.hpp"

namespace assay::server {

/// What an editor's settings say about runs in one folder.
struct EditorSettings {
  /// To go over those of `assay.toml`.
  Config overrides;
  /// How long a host stays warm after its last run.
  Duration idle_limit = std::chrono::minutes(10);
  std::optional<Duration> fuzz_budget;
};

/// Leaves `duration` as it is for null or an empty string. An error starts with `name`.
Result<> read_duration(const Json& value, std::string_view name, std::optional<Duration>& duration);

/// Reads the `assay` section. Empty values change nothing, and unknown keys are the editor's own.
Result<EditorSettings> read_settings(const Json& section);

}  // namespace assay::server
