#include "adapters/go/module_setup.hpp"

#include <algorithm>

#include "adapters/go/manifest.hpp"
#include "adapters/go/package_graph.hpp"
#include "base/files.hpp"
#include "base/paths.hpp"

namespace assay::go {
namespace {

/// `-tags` for `-tags=a` and `--tags`.
std::string_view flag_name(std::string_view flag) {
  flag.remove_prefix(flag.starts_with("--") ? 1 : 0);
  return flag.substr(0, flag.find('='));
}

/// Those of the flags for `go test` that decide which files and packages it uses.
Strings flags_for_listing(const Strings& flags) {
  Strings kept;
  for (std::size_t index = 0; index < flags.size() && flags[index] != "-args"; ++index) {
    const std::string_view name = flag_name(flags[index]);
    const bool has_value = is_one_of(name, {"-tags", "-mod", "-modfile", "-overlay", "-compiler"});
    if (has_value || is_one_of(name, {"-race", "-msan", "-asan"})) {
      kept.push_back(flags[index]);
    }
    if (has_value && !contains(flags[index], "=") && index + 1 < flags.size()) {
      kept.push_back(flags[++index]);
    }
  }
  return kept;
}

bool shapes_builds(std::string_view variable) {
  const bool is_for_run_time =
      is_one_of(variable, {"GOMAXPROCS", "GOGC", "GOMEMLIMIT", "GOTRACEBACK", "GORACE"});
  return (variable.starts_with("GO") && !contains(variable, "_") && !is_for_run_time) ||
         variable.starts_with("CGO_") || variable.starts_with("PKG_CONFIG") ||
         is_one_of(variable, {"GO_EXTLINK_ENABLED", "AR", "CC", "CXX", "FC", "CPATH",
                              "C_INCLUDE_PATH", "LIBRARY_PATH", "HOME", "XDG_CONFIG_HOME"});
}

Strings used_folders(const std::string& work_file) {
  Strings folders;
  for (const std::string& use : read_manifest(work_file).uses) {
    const std::string folder = normal_path(join_path(parent_of(work_file), use));
    folders.push_back(real_path(folder).value_or(folder));
  }
  return folders;
}

}  // namespace

ModuleSetup::ModuleSetup(Toolchain toolchain, const std::string& manifest, Environment environment,
                         const Settings& settings, bool for_debugging)
    : m_toolchain(std::move(toolchain)),
      m_folder(parent_of(manifest)),
      m_environment(std::move(environment)),
      m_for_debugging(for_debugging) {
  if (for_debugging) {
    m_flags.emplace_back("-gcflags=all=-N -l");
  }
  if (const auto tags = settings.get<Strings>("tags"); !tags.empty()) {
    m_flags.push_back("-tags=" + join(tags, ","));
  }
  append(m_flags, settings.get<Strings>("build_flags"));
  append(m_flags, settings.get<Strings>("flags"));
  // The go command refuses a module that the go.work above it does not list.
  const auto work_file = find_upwards(m_folder, "go.work");
  if (work_file && value_of(m_environment, "GOWORK").empty() &&
      std::ranges::count(used_folders(*work_file), m_folder) == 0) {
    m_environment["GOWORK"] = "off";
  }
}

Command ModuleSetup::command(Strings arguments) const {
  arguments.insert(arguments.begin(), m_toolchain.go);
  return {std::move(arguments), m_folder, m_environment};
}

Result<> ModuleSetup::check_flags() const {
  for (const std::string& flag : m_flags) {
    if (flag == "-args") {
      break;
    }
    if (is_one_of(flag_name(flag), {"-c", "-n", "-o", "-exec", "-C"})) {
      return fail(
          "assay builds and starts test binaries itself, so `go test {}` cannot work: take it out "
          "of the Go flags",
          flag_name(flag));
    }
  }
  return {};
}

Command ModuleSetup::env_command() const {
  return command({"env", "-json", "GOROOT", "GOVERSION", "GOTOOLDIR", "GOENV", "GOWORK", "GOFLAGS",
                  "GOOS", "GOARCH", "GOEXPERIMENT", "CGO_ENABLED", "CC"});
}

Command ModuleSetup::list_command(const Strings& packages) const {
  Strings arguments{"list", "-e", "-test", "-deps", fmt::format("-json={}", k_listed_fields)};
  append(arguments, flags_for_listing(m_flags));
  append(arguments, packages);
  Command list = command(std::move(arguments));
  // The process is short and small, and a quarter of its time would go to collecting garbage.
  list.environment.try_emplace("GOGC", "400");
  return list;
}

// `go test -c` cannot serve: it refuses two packages of one name, says nothing until all are
// built, and links debug information that `go test` leaves out. With `-exec`, one go command
// builds exactly what `go test` would run, and shows how it would pass the user's flags.
Command ModuleSetup::build_command(const Strings& packages, const std::string& work_folder,
                                   int parallelism) const {
  Strings arguments{"test",     "-json",
                    "-count=1", fmt::format("-p={}", parallelism),
                    "-work",    R"(-exec=printf '%s\0')"};
  if (const std::string kept = output_folder(packages); !kept.empty()) {
    arguments.push_back(fmt::format("-o={}/{}/", work_folder, kept));
  }
  append(arguments, packages);
  append(arguments, m_flags);
  Command build = command(std::move(arguments));
  build.environment["GOTMPDIR"] = work_folder;
  return build;
}

std::string ModuleSetup::output_folder(const Strings& packages) const {
  return m_for_debugging ? to_hex(Hasher().add(join(packages, " ")).value()) : "";
}

Hash ModuleSetup::recipe() const {
  Hasher recipe;
  recipe.add(m_for_debugging ? 1 : 0).add(m_folder).add(real_path(m_toolchain.go).value_or(""));
  // cgo is on by default only where there is a C compiler.
  recipe.add(find_program("gcc", m_environment).value_or(""));
  for (const std::string& flag : m_flags) {
    recipe.add(flag);
  }
  for (const auto& [name, value] : m_environment) {
    if (shapes_builds(name)) {
      recipe.add(name).add(value);
    }
  }
  return recipe.value();
}

bool ModuleSetup::can_reuse_builds(const Json& go_env) const {
  const std::string flags = join(m_flags, " ") + " " + go_env["GOFLAGS"].text();
  return !contains(value_of(m_environment, "CGO_LDFLAGS"), "/") &&
         std::ranges::none_of(split(flags, ' '), [](std::string_view flag) {
           return is_one_of(flag_name(flag), {"-overlay", "-modfile", "-toolexec", "-pgo", "-a"});
         });
}

std::vector<Input> ModuleSetup::inputs(const Json& go_env) const {
  const std::string goroot = go_env["GOROOT"].text();
  const std::string compiler = go_env["CC"].text();
  Strings paths{m_toolchain.go,
                join_path(goroot, "VERSION"),
                join_path(goroot, "go.env"),
                go_env["GOTOOLDIR"].text(),
                go_env["GOENV"].text(),
                find_program(split(compiler, ' ').front(), m_environment).value_or("")};
  Strings modules{m_folder};
  if (const std::string work_file = go_env["GOWORK"].text(); is_absolute(work_file)) {
    append(paths, {work_file, join_path(parent_of(work_file), "vendor/modules.txt")});
    append(modules, used_folders(work_file));
  }
  for (const std::string& module : modules) {
    for (const char* name : {"go.mod", "go.sum", "vendor/modules.txt"}) {
      paths.push_back(join_path(module, name));
    }
  }
  for (std::string_view folder = m_folder; folder != "/"; folder = parent_of(folder)) {
    paths.push_back(join_path(folder, "go.work"));
  }
  std::vector<Input> inputs;
  for (std::string& path : paths) {
    if (is_absolute(path)) {
      inputs.push_back({.path = std::move(path)});
    }
  }
  return inputs;
}

}  // namespace assay::go
