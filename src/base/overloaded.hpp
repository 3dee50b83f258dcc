#pragma once

namespace assay {

/// One lambda for each alternative, for `std::visit`.
template <class... Cases>
struct Overloaded : Cases... {
  using Cases::operator()...;
};

}  // namespace assay
