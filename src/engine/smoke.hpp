// `assay smoke`, which needs no tree and keeps no state.
#pragma once

#include "engine/workspace.hpp"
#include "hosts/smoke/smoker.hpp"

namespace assay {

/// An extension as its host would load it. An archive's files go with this.
class SmokePackage {
 public:
  /// `path` is a folder, a .zip or a .vsix. What `options` leaves out comes from `assay.toml`.
  static Result<std::unique_ptr<SmokePackage>> open(const Workspace& workspace,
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
