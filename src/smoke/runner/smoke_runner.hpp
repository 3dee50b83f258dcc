#pragma once

#include <functional>

#include "smoke/runner/harness.hpp"

namespace assay::smoke {

/// What a smoke run needs of whoever owns the sessions, and what it tells them.
struct SmokeClient {
  using Use = std::function<Task<Result<>>(Session&)>;

  std::function<Task<Result<>>(std::shared_ptr<const SessionRecipe>, Use)> lend;
  std::function<bool()> is_stopping;
  /// Gets the ids of all hooks once they are known, and whether activation has gone well enough for
  /// those to be all. Gives the ones to call.
  std::function<Strings(const Strings& ids, bool are_all)> choose;
  /// With the extension's id ahead of each line.
  std::function<void(const std::string& hook, std::string_view lines)> log;
  std::function<void(std::string_view)> warning;
};

/// Calls each hook on each of its inputs. A call that costs the session costs no other. It is an
/// error if the extension, its corpus, its profile or its host cannot be used at all.
Task<Result<SmokeReport>> run_smoke(const Subject& subject, const SmokeClient& client);

/// Whether a shell pattern fits a hook's id, or its name with or without the extension's id.
bool is_among(const Strings& patterns, const std::string& hook, const std::string& extension_id);

}  // namespace assay::smoke
