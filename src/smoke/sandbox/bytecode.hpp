#pragma once

#include <quickjs.h>
#include <optional>
#include <string>

namespace assay::sandbox {

/// Those of a CommonJS file.
constexpr std::string_view k_module_parameters = "exports, module, require";

/// Of a script whose value is a function with `text` as its body. Without one, the context has an
/// exception.
std::optional<std::string> bytecode_of(JSContext* context, const std::string& path,
                                       std::string_view parameters, std::string_view text);

/// That of an embedded file of the harness or of a profile, which the build has compiled. Empty for
/// any other path.
std::string_view precompiled(std::string_view path);

}  // namespace assay::sandbox
