#include <array>

#include "adapters/adapter.hpp"
#include "adapters/cmake/adapter.hpp"
#include "adapters/dotnet/adapter.hpp"
#include "adapters/go/adapter.hpp"
#include "adapters/javascript/adapter.hpp"
#include "adapters/smoke/adapter.hpp"

namespace assay {

std::span<const std::unique_ptr<Adapter>> all_adapters() {
  static const std::array adapters{
      go::make_adapter(),     javascript::make_adapter(), cmake::make_adapter(),
      dotnet::make_adapter(), smoke::make_adapter(),
  };
  return adapters;
}

}  // namespace assay
