#include "ecosystems/dotnet/expecto/helpers.hpp"

#include "base/fs/paths.hpp"
#include "sessions/runtime.hpp"

namespace assay::dotnet {
namespace {

struct Helper {
  std::string name;
  Strings sources;
  Strings libraries;
  bool is_program = false;
  /// What it means if it does not compile.
  std::string objection;
};

/// Any other library could have a type of the same name as one that the hook uses.
bool is_for_hook(std::string_view library) {
  return is_one_of(name_of(library), {"Expecto.dll", "FSharp.Core.dll"}) ||
         contains(lowercase(library), "/microsoft.netcore.app.ref/");
}

Task<Result<std::string>> compile_helper(ProjectContext& context, const Assembly& assembly,
                                         const Helper& helper) {
  Hasher identity;
  for (const std::string& source : helper.sources) {
    identity.add(runtime_text("dotnet/" + source));
  }
  Strings references;
  for (const std::string& library : helper.libraries) {
    references.push_back(fmt::format("-reference:\"{}\"", library));
    identity.add(library).add(status_of(library).value_or(FileStatus()).size);
  }
  const std::string path =
      fmt::format("{}/hook/{}/{}", context.state_folder(), to_hex(identity.value()), helper.name);
  if (is_file(path)) {
    co_return path;
  }
  const std::string scratch = context.services().scratch_path("hook");
  const auto sources =
      make_folders(scratch).and_then([&] { return unpack_runtime("dotnet", scratch); });
  if (!sources) {
    co_return fail(sources.error());
  }
  Command command{
      {assembly.dotnet, "exec", join_path(assembly.report.sdk, "Roslyn/bincore/csc.dll"), "-nologo",
       "-noconfig", helper.is_program ? "-target:exe" : "-target:library", "-optimize",
       "-nullable:enable", "-warn:0", "-out:" + helper.name},
      *sources,
      assembly.environment};
  append(command.arguments, helper.sources);
  append(command.arguments, references);
  const Captured compiled = co_await context.services().capture(command, Duration::zero());
  if (!compiled.ok()) {
    co_return fail("{}:\n{}{}", helper.objection, compiled.output, compiled.errors);
  }
  co_return make_folders(std::string(parent_of(path)))
      .and_then([&] { return read_file(join_path(*sources, helper.name)); })
      .and_then([&](const std::string& bytes) { return write_file(path, bytes); })
      .map([&] { return std::string(path); });
}

}  // namespace

Task<Result<std::string>> compile_expecto_hook(ProjectContext& context, const Assembly& assembly) {
  Helper hook{
      .name = "AssayExpectoHook.dll",
      .sources = {"Channel.cs", "ExpectoHook.cs", "ExpectoInternals.cs", "ExpectoWatcher.cs"},
      .libraries = assembly.report.libraries,
      .objection = "assay cannot work with this Expecto, so use version 9 or later"};
  std::erase_if(hook.libraries, std::not_fn(is_for_hook));
  co_return co_await compile_helper(context, assembly, hook);
}

Task<Result<std::string>> compile_coverlet_host(ProjectContext& context, const Assembly& assembly) {
  const BuildReport& report = assembly.report;
  Helper host{
      .name = "AssayCoverletHost.dll",
      .sources = {"Channel.cs", "CoverletHost.cs"},
      .libraries = {join_path(report.sdk, "Microsoft.VisualStudio.TestPlatform.ObjectModel.dll")},
      .is_program = true,
      .objection = "assay cannot start coverlet with this SDK"};
  for (const FolderEntry& entry : list_folder(report.sdk_libraries)) {
    if (entry.name.ends_with(".dll")) {
      host.libraries.push_back(join_path(report.sdk_libraries, entry.name));
    }
  }
  co_return co_await compile_helper(context, assembly, host);
}

}  // namespace assay::dotnet
