#pragma once

#include "interfaces/capabilities/fuzzing.hpp"

namespace assay::go {

class GoCorpus final : public Corpus {
 public:
  [[nodiscard]] std::string folder_of(const Node& target) const override;
  Task<> decode(const CorpusOwner& owner, std::span<Crasher> crashers) const override;
  [[nodiscard]] std::string objection_to(const Crasher& crasher,
                                         std::string_view output) const override;
  [[nodiscard]] Result<SeedEdits> add_seeds(const CorpusOwner& owner,
                                            std::span<const Crasher> crashers) const override;
  [[nodiscard]] Task<Result<>> check(const CorpusOwner& owner, std::string text) const override;
};

}  // namespace assay::go
