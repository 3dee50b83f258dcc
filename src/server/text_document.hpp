// URIs, and positions as the Language Server Protocol counts them: from 0, in UTF-16 code units.
#pragma once

#include <optional>
#include <string>

#include "base/text/json.hpp"
#include "base/text/json_object.hpp"

namespace assay::server {

/// Nothing for a URI that names no file of this machine.
std::optional<std::string> path_of_uri(std::string_view uri);
std::string uri_of_path(std::string_view path);

/// A position past the end of its line, or of the text, stands for that end.
std::size_t offset_of(std::string_view text, int line, int character);

/// Applies one of `didChange`'s content changes.
void apply_change(std::string& text, const Json& change);

/// Within one line, which counts from 1 here, as in the tree.
JsonObject range_on(int line, std::size_t from, std::size_t to);

/// Of some bytes of a text.
JsonObject range_of(std::string_view text, std::size_t offset, std::size_t size);

/// What a line of a text holds after its indentation.
JsonObject range_of_line(std::string_view text, int line);

}  // namespace assay::server
