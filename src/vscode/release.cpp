#include "vscode/release.hpp"

#include "base/text/regex.hpp"
#include "base/text/text.hpp"

namespace assay::vscode {

std::optional<Release> Release::parse(std::string_view text) {
  constexpr std::string_view k_unreleased = "-unreleased";
  const bool is_released = !text.ends_with(k_unreleased);
  text.remove_suffix(is_released ? 0 : k_unreleased.size());
  const Release release{std::string(text), is_released};
  const bool is_known = is_one_of(text, {"", "stable", "insiders"}) || !release.is_moving();
  return is_known ? std::optional(release) : std::nullopt;
}

std::optional<node::Version> Release::version() const {
  return is_commit() ? std::nullopt : node::Version::parse(id);
}

bool Release::is_commit() const {
  static const Regex commit("^[0-9a-f]{40}$");
  return commit.found_in(id);
}

bool Release::is_insiders() const {
  return contains(id, "insider") || is_commit();
}

}  // namespace assay::vscode
