#include "vscode/download.hpp"

#include <algorithm>

#include "base/fs/paths.hpp"

namespace assay::vscode {
namespace {

using namespace std::chrono_literals;

constexpr std::string_view k_update_server = "https://update.code.visualstudio.com";
constexpr int k_tries = 3;

/// The last value of a header among the answers of a redirected request.
std::string header_in(const std::string& file, std::string_view name) {
  const std::string headers = lowercase(read_file(file).value_or(""));
  std::string value;
  for (std::string_view line : split_lines(headers)) {
    if (consume(line, name) && consume(line, ":")) {
      value = trim(line);
    }
  }
  return value;
}

std::string complaint_of(const Captured& tool, std::string_view name) {
  return trim(tool.errors).empty() ? tool.failure(name)
                                   : std::string(trim(split_lines(tool.errors).front()));
}

}  // namespace

Downloader::Downloader(Session& session, const HostOptions& options, const Environment& environment)
    : m_session(session), m_options(options), m_environment(environment) {}

Command Downloader::curl(const std::string& path, const Strings& arguments) const {
  const std::string server = value_of(m_environment, "ASSAY_VSCODE_UPDATE_URL");
  const std::string patience =
      std::to_string(std::chrono::ceil<std::chrono::seconds>(m_options.download_patience).count());
  Command command{
      {"curl", "--fail", "--silent", "--show-error", "--location", "--proto", "=http,https",
       "--connect-timeout", patience, "--speed-limit", "1", "--speed-time", patience, "--url",
       (server.empty() ? std::string(k_update_server) : server) + path},
      m_session.folder(),
      m_environment};
  append(command.arguments, arguments);
  // curl reads the usual proxy variables itself.
  for (const auto& [own, npm] :
       {std::pair{"https_proxy", "npm_config_https_proxy"}, {"all_proxy", "npm_config_proxy"}}) {
    if (const std::string proxy = value_of(m_environment, npm); !proxy.empty()) {
      command.environment.try_emplace(own, proxy);
    }
  }
  return command;
}

Task<Result<Json>> Downloader::ask(std::string path) {
  Command request = curl(path, {});
  const Captured answer = co_await m_session.capture(std::move(request));
  if (!answer.ok()) {
    co_return fail("{}", complaint_of(answer, "curl"));
  }
  co_return Json::parse(answer.output).value_or(Json());
}

Task<Result<Release>> Downloader::resolve(Release moving, const node::VersionRange& engine) {
  // An extension can need more than the newest stable version has.
  for (const std::string_view quality : {"stable", "insider"}) {
    if (!moving.id.empty() && !moving.id.starts_with(quality)) {
      continue;
    }
    const Result<Json> releases =
        co_await ask(fmt::format("/api/releases/{}?released={}", quality, moving.is_released));
    if (!releases) {
      co_return fail(releases.error());
    }
    for (const std::string& id : releases->texts()) {
      const auto version = node::Version::parse(id);
      if (version && (!moving.id.empty() || engine.holds(*version))) {
        co_return Release{id, moving.is_released};
      }
    }
  }
  co_return fail("the update server lists no such release");
}

Task<bool> Downloader::is_outdated(const Release& release, const std::string& place) {
  if (!release.is_insiders() || release.is_commit()) {
    co_return false;
  }
  const Result<Json> newest =
      co_await ask(fmt::format("/api/versions/{}/{}/insider?released={}", release.id,
                               download_platform(m_options), release.is_released));
  const std::string commit = newest.value_or(Json())["version"].text();
  co_return !commit.empty() &&
      commit != installation_at(place, m_environment).value_or(Installation()).commit;
}

Task<Result<>> Downloader::transfer(const Release& release, const std::string& archive) {
  const std::string headers = archive + ".headers";
  int shown = 0;
  const Ticker progress(200ms, [&] {
    const auto total = parse_int(header_in(headers, "content-length")).value_or(0);
    const auto size = status_of(archive).value_or(FileStatus()).size;
    if (const int tenths = total > 0 ? static_cast<int>(size * 10 / total) : 0;
        tenths > shown && tenths < 10) {
      shown = tenths;
      m_session.notify(fmt::format("downloading VS Code {}: {}0% of {} MB", release.id, tenths,
                                   total / 1'000'000));
    }
  });
  Command request =
      curl(fmt::format("/{}{}/{}/{}?released={}", release.is_commit() ? "commit:" : "", release.id,
                       download_platform(m_options), release.is_insiders() ? "insider" : "stable",
                       release.is_released),
           {"--dump-header", headers, "--output", archive});
  const Captured answer = co_await m_session.capture(std::move(request));
  if (!answer.ok()) {
    m_can_retry = answer.exit && !contains(answer.errors, "error: 40") &&
                  !contains(answer.errors, "resolve host");
    co_return fail("{}", complaint_of(answer, "curl"));
  }
  const std::string expected = header_in(headers, "x-sha256");
  // A mirror need not give one.
  if (expected.empty()) {
    co_return Result<>();
  }
  Command summing{
      {"sha256sum", std::string(name_of(archive))}, std::string(parent_of(archive)), m_environment};
  const Captured sum = co_await m_session.capture(std::move(summing));
  if (leading_word(sum.output) != expected) {
    co_return fail("its SHA-256 checksum is {}, but the server gives '{}'",
                   sum.ok() ? leading_word(sum.output) : "unknown", expected);
  }
  co_return Result<>();
}

Task<Result<>> Downloader::unpack(const std::string& archive, const std::string& folder) {
  Command command{{"unzip", "-q", archive}, folder, m_environment};
  if (download_platform(m_options).starts_with("linux")) {
    command.arguments = {"tar", "--no-same-owner", "--strip-components=1", "-xzf", archive};
  }
  if (auto made = make_folders(folder); !made) {
    co_return made;
  }
  const Captured unpacked = co_await m_session.capture(command);
  if (!unpacked.ok()) {
    co_return fail("{}", complaint_of(unpacked, command.arguments.front()));
  }
  co_return installation_at(folder, m_environment).and_then([&](const Installation& desktop) {
    return download_platform(m_options).starts_with("win32")
               ? detach_from_installer(desktop.command.front(),
                                       cache_folder(m_options, m_environment))
               : Result<>();
  });
}

Task<Result<Installation>> Downloader::fetch(Release release) {
  const std::string cache = cache_folder(m_options, m_environment);
  const std::string place =
      fmt::format("{}/vscode-{}-{}", cache, download_platform(m_options), release.id);
  const std::string marker = join_path(place, k_complete_marker);
  bool is_replaced = false;
  if (is_file(marker)) {
    is_replaced = co_await is_outdated(release, place);
  }
  if (is_file(marker) && !is_replaced) {
    co_return installation_at(place, m_environment);
  }
  // assay's downloads appear whole, so in a cache that it shares this is another tool's.
  if (!m_options.cache.empty() && !list_folder(place).empty() && !is_file(marker)) {
    co_return fail("{} holds something that is no complete download: remove it", place);
  }
  const auto partial =
      make_folders(cache).and_then([&] { return make_unique_folder(cache + "/.partial-"); });
  if (!partial) {
    co_return fail(partial.error());
  }
  m_session.adopt(*partial);
  const std::string archive = *partial + "/archive";
  const std::string unpacked = *partial + "/unpacked";
  m_session.notify(fmt::format("downloading VS Code {} into {}", release.id, cache));
  Result<> done = co_await transfer(release, archive);
  for (int tries = 1; !done && m_can_retry && tries < k_tries; ++tries) {
    m_session.notify(fmt::format("trying again, as the download failed: {}", done.error().message));
    done = co_await transfer(release, archive);
  }
  if (done) {
    done = co_await unpack(archive, unpacked);
  }
  // Another process may have finished first. A folder without the marker is a broken download.
  if (done && (is_replaced || !is_file(marker))) {
    remove_all(place);
    done = write_file(join_path(unpacked, k_complete_marker), "").and_then([&] {
      return move_path(unpacked, place);
    });
  }
  remove_all(archive);
  if (is_replaced && !done) {
    m_session.warn(
        fmt::format("could not update VS Code {}: {}", release.id, done.error().message));
  }
  co_return is_file(marker) ? installation_at(place, m_environment) : fail(done.error());
}

Result<> detach_from_installer(const std::string& executable, const std::string& cache) {
  const std::string root = real_path(cache).value_or("");
  const auto is_cached = [&](const std::string& path) {
    return !root.empty() && is_within(real_path(path).value_or(""), root);
  };
  const std::string folder(parent_of(executable));
  Strings products = expand_pattern(folder, "resources/app/product.json");
  append(products, expand_pattern(folder, "*/resources/app/product.json"));
  if (!is_cached(executable) || !std::ranges::all_of(products, is_cached)) {
    return fail("{} does not lie wholly in the cache {}, so it is left as it is", executable,
                cache);
  }
  if (products.size() != 1) {
    return fail("{} has {} product.json files where one was expected", folder, products.size());
  }
  const std::string& path = products.front();
  const auto setting = [&] {
    return read_file(path).and_then(Json::parse).value_or(Json())["win32VersionedUpdate"];
  };
  if (!setting().is_true() && !setting().is_false()) {
    return fail("{} is not a JSON object with a boolean win32VersionedUpdate", path);
  }
  static const Regex enabled(R"(("win32VersionedUpdate"\s*:\s*)true)");
  const std::string text = read_file(path).value_or("");
  if (const auto match = enabled.find(text)) {
    if (auto written =
            write_file(path, replace_all(text, match->at(0), std::string(match->at(1)) + "false"));
        !written) {
      return written;
    }
  }
  return setting().is_false() ? Result<>() : fail("win32VersionedUpdate is still set in {}", path);
}

}  // namespace assay::vscode
