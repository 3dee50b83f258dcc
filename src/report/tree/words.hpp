#pragma once

#include <string>
#include <string_view>

namespace assay {

/// A name that a language forced into one identifier, as a phrase: `TestCartTestSuite` is "Cart",
/// and `TestAddHTTPItem` "Add HTTP item". Any other name stays as its author wrote it.
std::string as_words(std::string_view name);

}  // namespace assay
