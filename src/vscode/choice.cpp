#include "vscode/choice.hpp"

#include <algorithm>
#include <tuple>

#include "vscode/download.hpp"

namespace assay::vscode {
namespace {

constexpr std::string_view k_how_to_get_one =
    "Put code-server or openvscode-server on PATH, with Chromium; or set ASSAY_VSCODE to an "
    "installation; or provide a display or Xvfb, and assay downloads the desktop build";

bool is_exactly(const Installation& installation, const std::string& wanted) {
  return installation.version && installation.version == node::Version::parse(wanted) &&
         installation.is_insiders == contains(wanted, "insider");
}

Choice as_choice(Installation installation, const std::string& wanted) {
  const bool is_wanted = is_exactly(installation, wanted);
  return {std::move(installation), is_wanted ? "" : wanted};
}

Result<Choice> choose_given(const HostOptions& options, const Extension& extension,
                            const Environment& environment) {
  const auto given =
      installation_at(options.executable.empty() ? "code" : options.executable, environment);
  if (!given) {
    return fail(given.error());
  }
  if (const auto& version = given->version; version && !extension.engine.holds(*version)) {
    return fail(
        "{} is VS Code {}, which would not load an extension whose engines.vscode is {}. Use "
        "another, or widen the range",
        options.executable, version->text(), extension.engine_text);
  }
  return as_choice(*given, wanted_version(options, extension));
}

/// Lower is better: the lowest at or above a wanted version, else the highest.
auto distance(const Installation& installation, const std::string& wanted) {
  const node::Version own = installation.version.value_or(node::Version());
  const auto target = node::Version::parse(wanted);
  const bool is_above = target && own >= *target;
  const int sign = is_above ? 1 : -1;
  return std::tuple(installation.is_insiders != contains(wanted, "insider"), !is_above,
                    sign * own.major, sign * own.minor, sign * own.patch);
}

}  // namespace

std::string wanted_version(const HostOptions& options, const Extension& extension) {
  if (!options.version.empty()) {
    return options.version;
  }
  return extension.engine.floor().major == 0 ? "stable" : extension.engine.floor().text();
}

bool may_download(const HostOptions& options, const Environment& environment) {
  return options.executable.empty() && !options.uses_machines_desktop &&
         options.back_end != "server" && can_show_desktop(environment);
}

Result<Choice> choose_installed(const HostOptions& options, const Extension& extension,
                                const Environment& environment) {
  if (!options.executable.empty() || options.uses_machines_desktop) {
    return choose_given(options, extension, environment);
  }
  const std::string wanted = wanted_version(options, extension);
  auto found = installations(options, environment);
  const std::size_t all = found.size();
  std::erase_if(found, [&](const Installation& each) {
    return each.version && !extension.engine.holds(*each.version);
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
  if ((installed && installed->asked.empty()) || !may_download(options, environment)) {
    co_return installed;
  }
  Downloader downloader(session, options, environment);
  const std::string wanted = wanted_version(options, extension);
  Result<std::string> release = wanted;
  if (!node::Version::parse(wanted)) {
    release = co_await downloader.latest(wanted);
  }
  if (release && installed && is_exactly(installed->installation, *release)) {
    co_return Choice{installed->installation};
  }
  Result<Installation> fetched = release ? Result<Installation>() : fail(release.error());
  if (release) {
    fetched = co_await downloader.fetch(*release);
  }
  if (fetched) {
    co_return Choice{std::move(*fetched)};
  }
  const std::string why =
      fmt::format("could not download VS Code {}: {}", wanted, fetched.error().message);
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
