#include "vscode/choice.hpp"

#include <algorithm>
#include <tuple>

#include "vscode/download.hpp"

namespace assay::vscode {
namespace {

constexpr std::string_view k_how_to_get_one =
    "Put code-server or openvscode-server on PATH, with Chromium; or set ASSAY_VSCODE to an "
    "installation; or provide a display or Xvfb, and assay downloads the desktop build";

bool is_exactly(const Installation& installation, const Release& wanted) {
  if (wanted.is_commit()) {
    return installation.commit == wanted.id;
  }
  return installation.version && installation.version == wanted.version() &&
         installation.is_insiders == wanted.is_insiders();
}

Choice as_choice(Installation installation, const Release& wanted) {
  const bool is_wanted = is_exactly(installation, wanted);
  return {std::move(installation), is_wanted ? "" : wanted.id};
}

Result<Choice> choose_given(const HostOptions& options, const Extension& extension,
                            const Environment& environment) {
  const auto given = installation_at(options.executable, environment);
  if (!given) {
    return fail(given.error());
  }
  if (const std::optional<node::Version> version = given->version) {
    if (const Result<> fits = check_version(*version, extension); !fits) {
      return fail("{}: {}", options.executable, fits.error().message);
    }
  }
  return as_choice(*given, wanted_release(options, extension));
}

/// Lower is better: the lowest at or above a wanted version, else the highest. The project's own
/// command would only take a desktop build.
auto distance(const Installation& installation, const Release& wanted) {
  const node::Version own = installation.version.value_or(node::Version());
  const auto target = wanted.version();
  const bool is_above = target && own >= *target;
  const int sign = is_above ? 1 : -1;
  return std::tuple(!is_exactly(installation, wanted),
                    installation.is_insiders != wanted.is_insiders(),
                    !target && installation.is_server, !is_above, sign * own.major,
                    sign * own.minor, sign * own.patch);
}

}  // namespace

Release wanted_release(const HostOptions& options, const Extension& extension) {
  if (options.version == "floor") {
    return {extension.engine.floor().text()};
  }
  return Release::parse(options.version).value_or(Release());
}

Result<> check_version(node::Version version, const Extension& extension) {
  if (!extension.engine.holds(version)) {
    return fail(
        "VS Code {} would not load an extension whose engines.vscode is {}. Choose another "
        "version, or widen the range",
        version.text(), extension.engine_text);
  }
  if (version < k_oldest_host) {
    return fail("assay cannot run tests in VS Code {}, whose Node is too old. Choose {} or later",
                version.text(), k_oldest_host.text());
  }
  return {};
}

bool may_download(const HostOptions& options, const Environment& environment) {
  return options.executable.empty() && options.back_end != "server" &&
         can_show_desktop(environment);
}

bool is_settled(const Result<Choice>& installed, const HostOptions& options,
                const Extension& extension, const Environment& environment) {
  const Release wanted = wanted_release(options, extension);
  const bool is_fixed = wanted.is_commit() || (!wanted.is_moving() && !wanted.is_insiders());
  return !may_download(options, environment) || (installed && is_fixed && installed->asked.empty());
}

Result<Choice> choose_installed(const HostOptions& options, const Extension& extension,
                                const Environment& environment) {
  if (!options.executable.empty()) {
    return choose_given(options, extension, environment);
  }
  const Release wanted = wanted_release(options, extension);
  auto found = installations(options, environment);
  const std::size_t all = found.size();
  std::erase_if(found, [&](const Installation& each) {
    return each.version && !check_version(*each.version, extension);
  });
  if (found.empty()) {
    return fail("found no VS Code {}to run the tests in. {}",
                all == 0 ? "" : fmt::format("within engines.vscode {} ", extension.engine_text),
                k_how_to_get_one);
  }
  return as_choice(
      std::ranges::min(found, {}, [&](const Installation& each) { return distance(each, wanted); }),
      wanted);
}

Task<Result<Choice>> choose(Session& session, const HostOptions& options,
                            const Extension& extension, const Environment& environment) {
  Result<Choice> installed = choose_installed(options, extension, environment);
  if (is_settled(installed, options, extension, environment)) {
    co_return installed;
  }
  Downloader downloader(session, options, environment);
  const Release wanted = wanted_release(options, extension);
  Result<Release> release = wanted;
  if (wanted.is_moving()) {
    release = co_await downloader.resolve(wanted, extension.engine);
  }
  if (const auto version = release ? release->version() : std::nullopt) {
    if (const Result<> fits = check_version(*version, extension); !fits) {
      co_return fail(fits.error());
    }
  }
  if (release && installed && !release->is_insiders() &&
      is_exactly(installed->installation, *release)) {
    co_return Choice{installed->installation};
  }
  Result<Installation> fetched = release ? Result<Installation>() : fail(release.error());
  if (release) {
    fetched = co_await downloader.fetch(*release);
  }
  if (fetched) {
    co_return Choice{std::move(*fetched)};
  }
  const std::string why = fmt::format("could not download VS Code {}: {}",
                                      release.value_or(wanted).title(), fetched.error().message);
  if (!installed) {
    co_return fail(
        "{}. Check the network and https_proxy, or install one: put code-server on PATH, or set "
        "ASSAY_VSCODE",
        why);
  }
  session.warn(why);
  co_return installed;
}

}  // namespace assay::vscode
