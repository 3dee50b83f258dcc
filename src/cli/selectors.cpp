#include "cli/selectors.hpp"

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"

namespace assay::cli {
namespace {

/// Resolves links on the way to a file, but not the file itself: its tests are known by its name.
std::string resolve(const std::string& path) {
  if (is_folder(path)) {
    return real_path(path).value_or(path);
  }
  const std::string folder(parent_of(path));
  return normal_path(join_path(real_path(folder).value_or(folder), name_of(path)));
}

Result<Selector> path_selector(const std::string& text, const std::string& root,
                               const std::string& folder) {
  Selector selector{.text = text};
  std::string_view path = text;
  // Compilers and editors add a column after the line.
  for (int numbers = 0; numbers < 2 && !status_of(join_path(folder, path)); ++numbers) {
    const auto colon = path.rfind(':');
    const auto number =
        colon == std::string_view::npos ? std::nullopt : parse_int(path.substr(colon + 1));
    if (number) {
      if (*number < 1) {
        return fail("'{}' names no line: lines start at 1", text);
      }
      selector.line = *number;
      path = path.substr(0, colon);
    }
  }
  if (path.empty()) {
    return fail("'{}' names no path: give a folder, a file or FILE:LINE", text);
  }
  // Go's `./...` means what the folder alone means here.
  path.remove_suffix(name_of(path) == "..." ? 3 : 0);
  const std::string absolute = resolve(join_path(folder, path));
  selector.path = shorten_path(absolute, root);
  if (is_absolute(selector.path) && status_of(absolute)) {
    return fail("'{}' is outside the workspace {}: name another workspace with -C", text, root);
  }
  return selector;
}

}  // namespace

Result<Selection> selection_from(const Arguments& arguments, const std::string& root,
                                 const std::string& current) {
  Selection selection{.failed = arguments.failed, .purpose = arguments.purpose};
  if (arguments.paths.empty() && arguments.ids.empty() && current != ".") {
    selection.selectors.push_back({.path = current});
  }
  for (const std::string& path : arguments.paths) {
    auto selector = path_selector(path, root, join_path(root, current));
    if (!selector) {
      return fail(selector.error());
    }
    selection.selectors.push_back(std::move(*selector));
  }
  for (const std::string& id : arguments.ids) {
    if (id.empty()) {
      return fail("--id is empty: take an id from `assay list --ids`");
    }
    selection.selectors.push_back({.text = id});
  }
  for (const auto& [option, text, pattern] :
       {std::tuple("--grep", &arguments.grep, &selection.grep),
        {"--skip", &arguments.skip, &selection.skip}}) {
    if (*text) {
      auto regex = name_pattern(option, **text);
      if (!regex) {
        return fail(regex.error());
      }
      *pattern = std::move(*regex);
    }
  }
  selection.tags = arguments.tags;
  selection.skipped_tags = arguments.skipped_tags;
  return selection;
}

std::string explain_mismatch(const Selector& selector, const std::string& root,
                             std::string_view noun) {
  if (selector.path.empty()) {
    return fmt::format("no {} has the id '{}': see `assay list --ids`", noun, selector.text);
  }
  if (selector.text.empty()) {
    return fmt::format("no {} is in this folder: to select its whole workspace, give the path {}",
                       noun, relative_path(".", selector.path));
  }
  if (!status_of(join_path(root, selector.path))) {
    return fmt::format(
        "no {} matches '{}': there is no such file or folder. To select by name, "
        "use --grep, as in `assay run --grep NAME`",
        noun, selector.text);
  }
  return fmt::format("no {} is {} '{}': see `assay list`", noun, selector.line > 0 ? "at" : "in",
                     selector.text);
}

}  // namespace assay::cli
