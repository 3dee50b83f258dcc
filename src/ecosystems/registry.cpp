#include <array>

#include "ecosystems/cmake/ecosystem.hpp"
#include "ecosystems/dotnet/ecosystem.hpp"
#include "ecosystems/go/ecosystem.hpp"
#include "ecosystems/javascript/ecosystem.hpp"
#include "interfaces/adapter.hpp"
#include "smoke/ecosystem/ecosystem.hpp"

namespace assay {

std::span<const std::unique_ptr<Adapter>> all_adapters() {
  static const std::array adapters{
      go::make_adapter(),     javascript::make_adapter(), cmake::make_adapter(),
      dotnet::make_adapter(), smoke::make_adapter(),
  };
  return adapters;
}

}  // namespace assay
