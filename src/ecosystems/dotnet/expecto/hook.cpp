#include "ecosystems/dotnet/expecto/hook.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"
#include "sessions/runtime.hpp"

namespace assay::dotnet {
namespace {

constexpr std::string_view k_hook_source = "dotnet/ExpectoHook.cs";

/// Any other library could have a type of the same name as one that the hook uses.
bool is_for_hook(std::string_view library) {
  return is_one_of(name_of(library), {"Expecto.dll", "FSharp.Core.dll"}) ||
         contains(lowercase(library), "/microsoft.netcore.app.ref/");
}

}  // namespace

Task<Result<std::string>> compile_expecto_hook(RunServices& services, const Assembly& assembly,
                                               std::string folder) {
  Hasher identity;
  identity.add(std::ranges::find(runtime_files(), k_hook_source, &RuntimeFile::path)->text);
  Strings references;
  for (const std::string& library : assembly.report.libraries) {
    if (is_for_hook(library)) {
      references.push_back(fmt::format("-reference:\"{}\"", library));
      identity.add(library).add(status_of(library).value_or(FileStatus()).size);
    }
  }
  const std::string hook = join_path(folder, to_hex(identity.value()) + "/AssayExpectoHook.dll");
  if (is_file(hook)) {
    co_return hook;
  }
  const std::string scratch = services.scratch_path("hook");
  const auto sources =
      make_folders(scratch).and_then([&] { return unpack_runtime("dotnet", scratch); });
  if (!sources) {
    co_return fail(sources.error());
  }
  Command command{
      {assembly.dotnet, "exec", join_path(assembly.report.sdk, "Roslyn/bincore/csc.dll"), "-nologo",
       "-noconfig", "-target:library", "-optimize", "-nullable:enable", "-warn:0",
       "-out:AssayExpectoHook.dll", "ExpectoHook.cs"},
      *sources,
      assembly.environment};
  append(command.arguments, references);
  const Captured compiled = co_await services.capture(command, Duration::zero());
  if (!compiled.ok()) {
    co_return fail("assay cannot work with this Expecto, so use version 9 or later:\n{}{}",
                   compiled.output, compiled.errors);
  }
  co_return make_folders(std::string(parent_of(hook)))
      .and_then([&] { return read_file(join_path(*sources, name_of(hook))); })
      .and_then([&](const std::string& bytes) { return write_file(hook, bytes); })
      .map([&] { return std::string(hook); });
}

}  // namespace assay::dotnet
