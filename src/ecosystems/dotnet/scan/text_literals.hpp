// The string and character literals of C# and F#.
#pragma once

#include <string>
#include <string_view>

#include "base/text/text_cursor.hpp"
#include "ecosystems/dotnet/scan/tokens.hpp"

namespace assay::dotnet {

bool starts_text(std::string_view source);
/// Adds the literal's value to `value`. False if it is not closed.
bool read_text(TextCursor& cursor, Language language, std::string& value);
/// False if no character literal starts here.
bool skip_character(TextCursor& cursor);

}  // namespace assay::dotnet
