// A step of the build. Writes the definition of `precompiled` to the file that it is given.
#include <cstdio>
#include <cstdlib>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "sessions/runtime.hpp"
#include "smoke/sandbox/bytecode.hpp"

int main(int /*count*/, char** arguments) {  // NOLINT(bugprone-exception-escape)
  using namespace assay;
  JSRuntime* runtime = JS_NewRuntime();
  JSContext* context = JS_NewContext(runtime);
  JS_SetStripInfo(runtime, JS_STRIP_SOURCE);
  std::string cases;
  for (const auto& [path, text] : runtime_files()) {
    if (!path.ends_with(".cjs") || !(is_within(path, "smoke") || is_within(path, "profiles"))) {
      continue;
    }
    const auto bytecode =
        sandbox::bytecode_of(context, std::string(path), sandbox::k_module_parameters, text);
    if (!bytecode) {
      fmt::print(stderr, "{}: {}\n", path, JS_ToCString(context, JS_GetException(context)));
      return EXIT_FAILURE;
    }
    cases += fmt::format(R"(  if (path == "{}") return {{")", path);
    for (const unsigned char byte : *bytecode) {
      cases += fmt::format("\\{:o}", byte);
    }
    cases += fmt::format("\", {}}};\n", bytecode->size());
  }
  JS_FreeContext(context);
  JS_FreeRuntime(runtime);
  const Result<> written =
      write_file(arguments[1],
                 fmt::format("#include \"smoke/sandbox/bytecode.hpp\"\n"
                             "std::string_view assay::sandbox::precompiled(std::string_view path) "
                             "{{\n{}  return {{}};\n}}\n",
                             cases));
  return written ? EXIT_SUCCESS : EXIT_FAILURE;
}
