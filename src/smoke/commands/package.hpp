// `assay smoke`, which needs no tree and keeps no state.
#pragma once

#include "base/lease.hpp"
#include "model/settings.hpp"
#include "smoke/runner/smoke_runner.hpp"

namespace assay {

/// An extension as its host would load it. An archive's files go with this.
class SmokePackage {
 public:
  /// `path` is a folder, a .zip or a .vsix. What `options` leaves out comes from `assay.toml`.
  static Result<std::unique_ptr<SmokePackage>> open(const std::string& workspace,
                                                    const Settings& settings,
                                                    const Environment& environment,
                                                    const std::string& path, SmokeOptions options);
  SmokePackage(smoke::Subject subject, Lease files)
      : subject(std::move(subject)), m_files(std::move(files)) {}

  smoke::Subject subject;
  /// Those that fit it too, if none was asked for.
  Strings other_profiles;

 private:
  Lease m_files;
};

struct SmokeListener {
  ByteSink log;
  ByteSink warning;
  ByteSink notice;
};

Task<Result<SmokeReport>> smoke_once(const smoke::Subject& subject, const SmokeListener& listener,
                                     Cancellation& cancellation);

}  // namespace assay
