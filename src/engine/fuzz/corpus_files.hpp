#pragma once

#include <string>
#include <vector>

#include "base/process/environment.hpp"
#include "interfaces/capabilities/fuzzing.hpp"

namespace assay {

/// Those of a fuzz target, in order.
Strings corpus_files(const std::string& root, const Corpus& corpus, const Node& target);

/// The same, each with whether it is pending.
Task<Result<std::vector<Crasher>>> crashers_of(std::string root, const Corpus& corpus,
                                               const Node& target, Environment environment);

}  // namespace assay
