#include <array>

#include "ecosystems/cmake/ecosystem.hpp"
#include "ecosystems/dotnet/ecosystem.hpp"
#include "ecosystems/go/ecosystem.hpp"
#include "ecosystems/javascript/ecosystem.hpp"
#include "smoke/ecosystem/ecosystem.hpp"

namespace assay {

std::span<const Ecosystem> all_ecosystems() {
  static const std::array ecosystems{
      go::make_ecosystem(),     javascript::make_ecosystem(), cmake::make_ecosystem(),
      dotnet::make_ecosystem(), smoke::make_ecosystem(),
  };
  return ecosystems;
}

}  // namespace assay
