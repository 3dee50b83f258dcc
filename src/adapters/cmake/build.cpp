#include "adapters/cmake/build.hpp"

#include <algorithm>

#include "adapters/cmake/build_errors.hpp"
#include "adapters/cmake/ctest_entry.hpp"
#include "adapters/cmake/finder.hpp"
#include "base/loop.hpp"
#include "base/paths.hpp"
#include "model/packing.hpp"

namespace assay::cmake {
namespace {

/// Deep enough for `out/build/debug` and `build/gcc/x64/Release`.
constexpr int k_build_folder_depth = 4;
/// Written into a folder of assay's own once it is configured.
constexpr std::string_view k_recipe_file = "assay-recipe";

std::string read_cache(const std::string& folder) {
  return read_file(join_path(folder, "CMakeCache.txt")).value_or("");
}

/// The value of a `NAME:TYPE=value` line.
std::string cache_value(std::string_view cache, std::string_view name) {
  for (std::string_view line : split_lines(cache)) {
    if (consume(line, name) && line.starts_with(':')) {
      return std::string(line.substr(line.find('=') + 1));
    }
  }
  return {};
}

/// A copied or moved build folder still builds the old sources, so it does not count.
bool is_configured_for(const std::string& folder, const std::string& source_folder) {
  const std::string cache = read_cache(folder);
  const auto real = [](const std::string& path) { return real_path(path).value_or(""); };
  // A failed configure leaves a cache, but generates nothing.
  return is_file(join_path(folder, "CMakeFiles/TargetDirectories.txt")) &&
         real(cache_value(cache, "CMAKE_HOME_DIRECTORY")) == source_folder &&
         real(cache_value(cache, "CMAKE_CACHEFILE_DIR")) == real(folder);
}

void find_caches(const std::string& folder, int depth, Strings& found) {
  if (is_file(join_path(folder, "CMakeCache.txt"))) {
    found.push_back(folder);
    return;
  }
  for (const FolderEntry& entry : depth > 0 ? list_folder(folder) : std::vector<FolderEntry>()) {
    const std::string child = join_path(folder, entry.name);
    if (entry.type == FileType::folder &&
        !is_one_of(entry.name, {".git", ".assay", "node_modules"})) {
      find_caches(child, depth - 1, found);
    } else if (entry.type == FileType::other) {
      find_caches(child, 0, found);
    }
  }
}

std::string configuration_of(const std::string& folder, const Settings& settings) {
  const std::string cache = read_cache(folder);
  const std::string generator = cache_value(cache, "CMAKE_GENERATOR");
  if (generator == "Ninja" || generator.ends_with("Makefiles")) {
    return "";
  }
  const std::string offered = cache_value(cache, "CMAKE_CONFIGURATION_TYPES");
  const auto chosen = settings.get<std::string>("config");
  return chosen.empty() ? offered.substr(0, offered.find(';')) : chosen;
}

class Builder {
 public:
  Builder(Host& host, Job& job)
      : m_host(host), m_job(job), m_source(join_path(host.root(), job.project().name.folder)) {}

  Task<std::optional<Build>> build() {
    const Lease slot = co_await m_host.build_slot();
    const Lease shown = m_job.show("building");
    std::optional<std::string> users_folder;
    co_await offload([&] { users_folder = users_build_folder(m_source, m_job.settings()); });
    Build build{.folder = users_folder.value_or(join_path(m_job.state_folder(), "build"))};
    const std::string guarded = users_folder.value_or(m_job.state_folder());
    if (const auto made = make_folders(guarded); !made) {
      m_job.fail(m_job.root(), TestResult::errored(Reason::build, made.error().message));
      co_return std::nullopt;
    }
    build.lock = co_await m_host.lock(guarded);

    BuildRecord record;
    record.inputs = co_await take_inputs();
    Result<> outcome = co_await configure(build.folder, users_folder.has_value());
    if (outcome) {
      build.configuration = configuration_of(build.folder, m_job.settings());
      Strings arguments{"--build", build.folder, "--parallel",
                        std::to_string(m_host.parallelism())};
      if (!build.configuration.empty()) {
        append(arguments, {"--config", build.configuration});
      }
      outcome = co_await run_cmake(std::move(arguments));
    }
    record.notes = Packer().number(WallClock::now().time_since_epoch().count()).bytes();
    m_job.use_build(record);
    if (!outcome) {
      m_job.fail(m_job.root(), build_error(outcome.error().message,
                                           Places(m_host.root(), {build.folder, m_source})));
      co_return std::nullopt;
    }
    co_return build;
  }

 private:
  /// Make and Ninja go by modification times, and would miss a change that left an old one.
  /// Such a file is touched.
  Task<InputRecord> take_inputs() {
    const BuildRecord earlier = (co_await m_job.last_build()).value_or(BuildRecord());
    std::vector<Input> inputs;
    for (std::string& file : build_inputs(m_host.files(), m_job.project().name.folder)) {
      inputs.push_back({.path = std::move(file)});
    }
    InputRecord record =
        co_await m_host.fingerprint(std::move(inputs), WallTime::max(), earlier.inputs);
    const WallTime last_built(Unpacker(earlier.notes).number<Duration>());
    const auto& known = earlier.inputs.inputs;
    for (const HashedInput& now : record.inputs) {
      const auto before = std::ranges::lower_bound(known, now.input, {}, &HashedInput::input);
      if (before == known.end() || before->input != now.input || before->content == now.content) {
        continue;
      }
      const std::string path = join_path(m_host.root(), now.input.path);
      if (status_of(path).value_or(FileStatus()).modified <= last_built && !touch_file(path)) {
        m_must_clean = true;
      }
    }
    co_return record;
  }

  Task<Result<>> configure(const std::string& folder, bool is_users) {
    const Environment& environment = m_host.environment();
    Strings arguments{"-S", m_source, "-B", folder};
    append(arguments, m_job.settings().get<Strings>("configure_flags"));
    if (is_users) {
      if (is_configured_for(folder, m_source)) {
        co_return Result<>();
      }
      co_return co_await run_cmake(std::move(arguments));
    }
    const auto has_flag = [&](std::string_view flag) {
      return std::ranges::any_of(arguments,
                                 [&](const auto& each) { return each.starts_with(flag); });
    };
    if (!has_flag("-G") && !has_flag("--preset") && !environment.contains("CMAKE_GENERATOR") &&
        find_program("ninja", environment)) {
      arguments.emplace_back("-GNinja");
    }
    if (const auto config = m_job.settings().get<std::string>("config"); !config.empty()) {
      arguments.push_back("-DCMAKE_BUILD_TYPE=" + config);
    }
    // CMake reads these on the first configure only, so a change needs a new folder.
    std::string recipe = join(arguments, "\n");
    for (const auto& [name, value] : environment) {
      if (name.starts_with("CMAKE_") ||
          is_one_of(name, {"CC", "CXX", "CFLAGS", "CXXFLAGS", "LDFLAGS"})) {
        recipe += fmt::format("\n{}={}", name, value);
      }
    }
    const std::string recipe_file = join_path(folder, k_recipe_file);
    if (read_file(recipe_file).value_or("") == recipe) {
      co_return Result<>();
    }
    co_await offload([&] { remove_all(folder); });
    const Result<> configured = co_await run_cmake(std::move(arguments));
    co_return configured ? write_file(recipe_file, recipe) : configured;
  }

  /// The error holds the output.
  Task<Result<>> run_cmake(Strings arguments) {
    arguments.insert(arguments.begin(), "cmake");
    if (m_must_clean && arguments[1] == "--build") {
      arguments.emplace_back("--clean-first");
    }
    const Command command{std::move(arguments), m_source,
                          without_gtest_controls(m_host.environment())};
    Excerpt output;
    OutputSinks sinks{.output = [&](std::string_view bytes) { output.append(bytes); }};
    Captured outcome;
    outcome.exit = co_await m_host.run_tool(command, std::move(sinks));
    if (outcome.ok()) {
      co_return Result<>();
    }
    co_return fail("{}", output.text().empty() ? outcome.failure("cmake") : output.text());
  }

  Host& m_host;
  Job& m_job;
  std::string m_source;
  bool m_must_clean = false;
};

}  // namespace

std::optional<std::string> users_build_folder(const std::string& source_folder,
                                              const Settings& settings) {
  if (const auto named = settings.get<std::string>("build_dir"); !named.empty()) {
    return normal_path(join_path(source_folder, named));
  }
  Strings folders;
  find_caches(source_folder, k_build_folder_depth, folders);
  std::erase_if(folders, [&](const std::string& folder) {
    return is_file(join_path(folder, k_recipe_file)) || !is_configured_for(folder, source_folder);
  });
  if (folders.empty()) {
    return std::nullopt;
  }
  return std::ranges::max(folders, {}, [](const std::string& folder) {
    const bool has_tests = is_file(join_path(folder, "CTestTestfile.cmake"));
    return std::pair(
        has_tests, status_of(join_path(folder, "CMakeCache.txt")).value_or(FileStatus()).modified);
  });
}

Task<std::optional<Build>> build_project(Host& host, Job& job) {
  Builder builder(host, job);
  co_return co_await builder.build();
}

}  // namespace assay::cmake
