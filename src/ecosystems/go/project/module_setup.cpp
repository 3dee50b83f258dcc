#include "ecosystems/go/project/module_setup.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "base/text/json_object.hpp"
#include "base/text/regex.hpp"
#include "ecosystems/go/gotest/gotest_settings.hpp"
#include "ecosystems/go/project/manifest.hpp"
#include "ecosystems/go/project/package_graph.hpp"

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

/// The last that is given. Empty if there is none.
std::string overlay_among(const Strings& flags) {
  std::string file;
  for (std::size_t index = 0; index < flags.size(); ++index) {
    if (const auto sign = flags[index].find('='); flag_name(flags[index]) == "-overlay") {
      file = sign != std::string::npos || index + 1 == flags.size() ? flags[index].substr(sign + 1)
                                                                    : flags[index + 1];
    }
  }
  return file;
}

}  // namespace

bool shapes_builds(std::string_view variable) {
  const bool is_for_run_time =
      is_one_of(variable, {"GOMAXPROCS", "GOGC", "GOMEMLIMIT", "GOTRACEBACK", "GORACE"});
  return (variable.starts_with("GO") && !contains(variable, "_") && !is_for_run_time) ||
         variable.starts_with("CGO_") || variable.starts_with("PKG_CONFIG") ||
         is_one_of(variable,
                   {"GO_EXTLINK_ENABLED", "AR", "CC", "CXX", "FC", "CPATH", "C_INCLUDE_PATH",
                    "CPLUS_INCLUDE_PATH", "LIBRARY_PATH", "HOME", "XDG_CONFIG_HOME"});
}

void add_snapshot_rules(const RunOptions& options, Environment& environment) {
  if (options.is_ci) {
    environment["GOTEST_CI"] = *options.is_ci ? "1" : "0";
  }
  if (options.is_ci == true) {
    environment.erase("GOTEST_UPDATE_SNAPSHOTS");
  } else if (options.updates_snapshots) {
    environment["GOTEST_UPDATE_SNAPSHOTS"] = "1";
  }
}

std::string gotest_setting(const Settings& settings, const std::string& root) {
  const auto path = settings.get<std::string>("gotest");
  return contains(path, "/") ? normal_path(join_path(root, path)) : path;
}

ModuleSetup::ModuleSetup(Toolchain toolchain, const std::string& manifest, Environment environment,
                         const Settings& settings, const RunOptions& options)
    : m_toolchain(std::move(toolchain)),
      m_folder(parent_of(manifest)),
      m_environment(std::move(environment)),
      m_for_debugging(options.debugging.has_value()) {
  if (m_for_debugging) {
    m_flags.emplace_back("-gcflags=all=-N -l");
  }
  std::string tags = join(settings.get<Strings>("tags"), ",");
  // gotest's suites count on those of its own settings.
  if (tags = tags.empty() ? read_gotest_settings(m_folder, m_folder).value_or(GotestSettings()).tags
                          : tags;
      !tags.empty()) {
    m_flags.push_back("-tags=" + tags);
  }
  if (settings.get<bool>("race")) {
    m_flags.emplace_back("-race");
  }
  append(m_flags, settings.get<Strings>("build_flags"));
  if (m_for_debugging) {
    append(m_flags, settings.get<Strings>("debug_build_flags"));
  }
  append(m_flags, settings.get<Strings>("flags"));
  append(m_flags, options.arguments);
  // The go command refuses a module that the go.work above it does not list.
  if (value_of(m_environment, "GOWORK").empty() && find_upwards(m_folder, "go.work") &&
      work_file_of(m_folder, m_environment).empty()) {
    m_environment["GOWORK"] = "off";
  }
  add_snapshot_rules(options, m_environment);
  m_route_rules = {settings.get<std::string>("suites"), gotest_use(m_folder, m_environment),
                   m_for_debugging, modules()};
}

std::map<std::string, std::string> ModuleSetup::modules() const {
  const std::string work_file = work_file_of(m_folder, m_environment);
  std::map<std::string, std::string> modules;
  for (std::string& folder : work_file.empty() ? Strings{m_folder} : used_folders(work_file)) {
    const std::string path = read_manifest(join_path(folder, "go.mod")).module;
    modules[path] = std::move(folder);
  }
  return modules;
}

void ModuleSetup::measure_coverage() {
  m_measured = {"./..."};
  for (const auto& [path, folder] : modules()) {
    m_measured.insert(m_measured.end(), folder == m_folder ? 0 : 1, path + "/...");
  }
}

Strings ModuleSetup::cover_flags() const {
  return {"-cover", "-coverpkg=" + join(m_measured, ",")};
}

void ModuleSetup::measure_only(Strings packages) {
  m_measured = std::move(packages);
  std::erase(m_measured, "");
  // The flag needs a value. This package is in every test, and has no file of the user's.
  if (m_measured.empty()) {
    m_measured.emplace_back("unsafe");
  }
}

Command ModuleSetup::buildable_command() const {
  Strings arguments{"list", "-e", "-export", "-cover",
                    "-f={{if or .Export (not .GoFiles)}}{{.ImportPath}}{{end}}"};
  append(arguments, flags_for_listing(m_flags));
  append(arguments, m_measured);
  return command(std::move(arguments));
}

Command ModuleSetup::untested_command() const {
  Strings arguments{"list", "-e",
                    "-f={{if not (or .TestGoFiles .XTestGoFiles)}}{{.ImportPath}}{{end}}"};
  append(arguments, flags_for_listing(m_flags));
  arguments.emplace_back("./...");
  return command(std::move(arguments));
}

Command ModuleSetup::zero_profile_command(const Strings& packages,
                                          const std::string& profile) const {
  Strings arguments{"test", "-vet=off", "-coverprofile=" + profile};
  append(arguments, flags_for_listing(m_flags));
  append(arguments, packages);
  return command(std::move(arguments));
}

Command ModuleSetup::command(Strings arguments) const {
  arguments.insert(arguments.begin(), m_toolchain.go);
  return {std::move(arguments), m_folder, m_environment};
}

Strings ModuleSetup::flags_of_go() const {
  Strings flags;
  const std::string variable = value_of(m_environment, "GOFLAGS");
  std::ranges::transform(split(variable, ' '), std::back_inserter(flags),
                         [](std::string_view flag) { return std::string(flag); });
  flags.insert(flags.end(), m_flags.begin(), std::ranges::find(m_flags, "-args"));
  return flags;
}

bool ModuleSetup::has_flag(std::initializer_list<std::string_view> names) const {
  return std::ranges::any_of(
      flags_of_go(), [&](const std::string& flag) { return is_one_of(flag_name(flag), names); });
}

Result<> ModuleSetup::check_flags() const {
  for (const std::string& flag : flags_of_go()) {
    if (is_one_of(flag_name(flag), {"-c", "-n", "-o", "-exec", "-C"})) {
      return fail(
          "assay builds and starts test binaries itself, so `go test {}` cannot work: take it out "
          "of the Go flags",
          flag_name(flag));
    }
  }
  return m_route_rules.check();
}

Command ModuleSetup::env_command() const {
  return command({"env", "-json", "GOROOT", "GOVERSION", "GOTOOLDIR", "GOENV", "GOWORK", "GOFLAGS",
                  "GOOS", "GOARCH", "GOEXPERIMENT", "CGO_ENABLED", "CC", "CGO_CFLAGS",
                  "CGO_CPPFLAGS", "CGO_CXXFLAGS"});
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
                                   const Strings& own_flags, int parallelism) const {
  Strings arguments{"test", "-json", fmt::format("-p={}", parallelism), "-work",
                    R"(-exec=printf '%s\0')"};
  if (const std::string kept = output_folder(packages); !kept.empty()) {
    arguments.push_back(fmt::format("-o={}/{}/", work_folder, kept));
  }
  append(arguments, packages);
  if (measures_coverage()) {
    append(arguments, cover_flags());
  }
  append(arguments, m_fuzzes ? Strings{"-fuzz=."} : Strings());
  append(arguments, m_flags);
  Strings last = own_flags;
  // The go command would replace the user's file with the profile of no tests.
  if (has_flag({"-coverprofile"})) {
    last.push_back(fmt::format("-coverprofile={}/unused.out", work_folder));
  }
  arguments.insert(std::ranges::find(arguments, "-args"), last.begin(), last.end());
  Command build = command(std::move(arguments));
  build.environment["GOTMPDIR"] = work_folder;
  return build;
}

// The cache goes by a package's compiler flags, and -D, which is for relative imports, changes no
// code in a module.
Strings ModuleSetup::cache_flags(const std::map<std::string, Hash>& states,
                                 const Json& go_env) const {
  // Only the last -gcflags that matches a package applies, so the user's have to be repeated.
  std::string common;
  bool is_repeatable = !contains(go_env["GOFLAGS"].text(), "-gcflags");
  for (std::string_view flag : m_flags) {
    if (flag_name(flag) == "-gcflags") {
      is_repeatable = consume(flag, "-gcflags=all=");
      common = std::string(flag) + " ";
    }
  }
  Strings flags;
  for (const auto& [package, state] : states) {
    flags.push_back(fmt::format("-gcflags={}={}-D=includes{}", package, common, to_hex(state)));
  }
  return is_repeatable || flags.empty() ? flags : Strings{"-a"};
}

Result<Strings> ModuleSetup::write_overlay(const std::map<std::string, std::string>& texts,
                                           const std::string& work_folder,
                                           const Json& go_env) const {
  // The go command takes only one overlay, so the user's has to be a part of it.
  const std::string users = overlay_among(flags_of_go());
  const Result<Json> own =
      users.empty() ? Json()
                    : read_file(join_path(m_folder, users)).and_then([](const std::string& text) {
                        return Json::parse(text);
                      });
  if (!own) {
    return fail("the overlay {}: {}", users, own.error().message);
  }
  JsonObject files;
  for (const auto& [path, replacement] : (*own)["Replace"].members()) {
    files.text(path, replacement.text());
  }
  for (const auto& [path, text] : texts) {
    const std::string file = join_path(work_folder, to_hex(Hasher().add(path).value()) + ".go");
    if (const Result<> written = write_file(file, text); !written) {
      return fail(written.error());
    }
    files.text(path, text.empty() ? "" : file);
  }
  const std::string overlay = join_path(work_folder, "overlay.json");
  return write_file(overlay, JsonObject().object("Replace", files).json()).map([&] {
    // An older vet looks for a new file on the disk.
    static const Regex older(R"(^go1\.2[0-4]\b)");
    return older.found_in(go_env["GOVERSION"].text()) ? Strings{"-overlay=" + overlay, "-vet=off"}
                                                      : Strings{"-overlay=" + overlay};
  });
}

Command ModuleSetup::compile_command(const std::string& package_folder,
                                     const std::string& work_folder, const Strings& overlay) const {
  Strings arguments{"test", "-c", "-o=" + work_folder + "/",
                    "./" + shorten_path(package_folder, m_folder)};
  append(arguments, flags_for_listing(m_flags));
  append(arguments, overlay);
  return command(std::move(arguments));
}

Command ModuleSetup::debug_build_command(const std::string& package_folder,
                                         const std::string& binary,
                                         const std::string& overlay) const {
  Strings arguments{"test", "-c", "-vet=off", "-o=" + binary,
                    "./" + shorten_path(package_folder, m_folder)};
  arguments.insert(arguments.end(), m_flags.begin(), std::ranges::find(m_flags, "-args"));
  arguments.push_back("-overlay=" + overlay);
  return command(std::move(arguments));
}

Strings ModuleSetup::tag_flags() const {
  const Strings flags = flags_for_listing(m_flags);
  Strings tags;
  for (std::size_t index = 0; index < flags.size(); ++index) {
    if (flag_name(flags[index]) == "-tags") {
      const bool is_apart = !contains(flags[index], "=") && index + 1 < flags.size();
      tags = {is_apart ? "-tags=" + flags[index + 1] : flags[index]};
    }
  }
  return tags;
}

Command ModuleSetup::gotest_command(Strings program, const std::string& package_folder) const {
  program.push_back("./" + shorten_path(package_folder, m_folder));
  Command command{std::move(program), m_folder, m_environment};
  std::string& path = command.environment["PATH"];
  path = fmt::format("{}:{}", parent_of(m_toolchain.go), path);
  return command;
}

std::string ModuleSetup::output_folder(const Strings& packages) const {
  const bool is_moved =
      m_for_debugging || has_flag({"-cpuprofile", "-memprofile", "-blockprofile", "-mutexprofile"});
  return is_moved ? to_hex(Hasher().add(join(packages, " ")).value()) : "";
}

Hash ModuleSetup::recipe() const {
  Hasher recipe;
  recipe.add((m_for_debugging ? 1 : 0) + (m_fuzzes ? 2 : 0))
      .add(m_folder)
      .add(real_path(m_toolchain.go).value_or(""));
  // cgo is on by default only where there is a C compiler.
  recipe.add(find_program("gcc", m_environment).value_or(""));
  for (const std::string& flag : m_flags) {
    recipe.add(flag);
  }
  recipe.add(join(m_measured, " "));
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

bool ModuleSetup::allows_short_builds(const Json& go_env) const {
  static const Regex checked(R"(^go1\.26(\.\d+)?$)");
  return checked.found_in(go_env["GOVERSION"].text()) && !m_fuzzes && !measures_coverage() &&
         output_folder({}).empty() &&
         !has_flag({"-cover", "-coverprofile", "-coverpkg", "-covermode"});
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
