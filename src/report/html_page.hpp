#pragma once

#include <string>
#include <string_view>

namespace assay {

/// A page that needs no other file, under a heading and today's date. `assets` names its `.css` and
/// `.js` in runtime/, and that script finds the JSON of `data` in the element of that id.
std::string html_page(std::string_view title, std::string_view assets, std::string_view data,
                      std::string_view body);

}  // namespace assay
