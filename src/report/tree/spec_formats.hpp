#pragma once

#include "base/result.hpp"
#include "report/style.hpp"
#include "report/tree/spec.hpp"

namespace assay {

enum class SpecFormat : std::uint8_t { text, markdown, json, html };

Result<SpecFormat> spec_format_named(std::string_view name);

/// Only text takes a style. In every format, names and messages stay text.
std::string write_spec(const Spec& spec, SpecFormat format, const Style& style);

}  // namespace assay
