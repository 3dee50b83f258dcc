#include "smoke/sandbox/bytecode.hpp"

#include "base/result.hpp"
#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace assay::sandbox {

/// The wrapper has a line of its own, so that the columns of a minified script hold.
std::optional<std::string> bytecode_of(JSContext* context, const std::string& path,
                                       std::string_view parameters, std::string_view text) {
  text = without_bom(text);
  const std::string source = fmt::format("(function ({}) {{\n{}{}\n}})", parameters,
                                         text.starts_with("#!") ? "//" : "", valid_utf8(text));
  const JSValue script =
      JS_Eval(context, source.c_str(), source.size(), path.c_str(), JS_EVAL_FLAG_COMPILE_ONLY);
  std::size_t size = 0;
  std::uint8_t* bytes = JS_IsException(script) != 0
                            ? nullptr
                            : JS_WriteObject(context, &size, script, JS_WRITE_OBJ_BYTECODE);
  JS_FreeValue(context, script);
  if (bytes == nullptr) {
    return std::nullopt;
  }
  std::string bytecode(bytes, bytes + size);
  js_free(context, bytes);
  return bytecode;
}

}  // namespace assay::sandbox
