#include "ecosystems/cmake/ctest/framework.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/project/script.hpp"

namespace assay::cmake {
namespace {

class OneTest final : public Driver {
 public:
  ListingStep list() override { return Listing{.form = Listing::Form::one_test}; }
  /// CTest's registry plans it, with the fixtures around it.
  Task<Plan> plan(Nodes /*tests*/, Nodes /*passed_over*/) override { co_return Plan(); }
};

class CTest final : public Framework {
 public:
  void scan(FileScan& found, std::string_view text, syntax::Memory* /*memory*/) const override {
    if (name_of(found.file) == k_list_file) {
      found = scan_list_file(found.file, text);
    }
  }

  [[nodiscard]] std::shared_ptr<Driver> open(const Program& /*program*/,
                                             ProjectContext& /*context*/) const override {
    return std::make_shared<OneTest>();
  }
};

}  // namespace

std::shared_ptr<const Framework> make_ctest_framework() {
  return std::make_shared<CTest>();
}

}  // namespace assay::cmake
