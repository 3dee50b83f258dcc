#pragma once

#include <functional>
#include <memory>
#include <string_view>

#include "model/changes/inputs.hpp"
#include "sessions/session.hpp"
#include "vscode/options.hpp"

namespace assay::vscode {

/// What a host depends on, besides its options.
std::vector<Input> inputs_of(const HostOptions& options);

/// The recipe for an Extension Host whose main peer is runtime/javascript/host/bridge.cjs. It is an
/// error if anything that can be checked without starting one is wrong.
///
/// `inputs` is the fingerprint of `inputs_of`. A host that is reused is kept while only test files
/// change.
Result<std::shared_ptr<const SessionRecipe>> extension_host(std::string name, HostOptions options,
                                                            const InputRecord& inputs,
                                                            const Environment& environment);

/// What a bug report needs to say of a host. It holds nothing of the user's.
std::string facts_for_report(const Session& session);

}  // namespace assay::vscode
