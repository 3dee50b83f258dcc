#include "smoke/page/panel_files.hpp"

#include "base/fs/paths.hpp"
#include "sessions/runtime.hpp"

namespace assay::smoke {
namespace {

/// No file of a package can have this path, since hidden ones are not served.
constexpr std::string_view k_probe_path = "/.assay/probe.js";
/// The files of one build of a panel come closer together than this.
constexpr Duration k_panel_settling_time = std::chrono::milliseconds(40);

/// Ahead of the page's own scripts, and on a line that it has, so that its lines keep their
/// numbers.
std::string with_probe(std::string_view page) {
  std::string html(without_bom(page));
  const std::size_t doctype = lowercase(html).find("<!doctype");
  const std::size_t place = doctype == std::string::npos ? 0 : html.find('>', doctype) + 1;
  return html.insert(place, fmt::format(R"(<script src="{}"></script>)", k_probe_path));
}

}  // namespace

PanelFiles::PanelFiles(std::string folder, std::string policy, Callbacks callbacks)
    : m_folder(std::move(folder)),
      m_policy(std::move(policy)),
      m_callbacks(std::move(callbacks)),
      m_watch(std::bind_front(&PanelFiles::take_event, this)) {}

HttpResponse PanelFiles::answer(const std::string& path) {
  HttpResponse response = path == k_probe_path
                              ? HttpResponse{.body = std::string(runtime_text("dev/probe.js")),
                                             .type = content_type_of(path)}
                              : file_at(path);
  // A sandboxed frame has no origin, so its fonts and modules are requests across origins.
  response.headers = {
      fmt::format(
          "Content-Security-Policy: {}; frame-ancestors http://127.0.0.1:* http://localhost:*",
          m_policy),
      "Access-Control-Allow-Origin: *"};
  return response;
}

HttpResponse PanelFiles::file_at(const std::string& path) {
  HttpResponse missing{404, "The package has no such file."};
  // This is `..`, and what no package ships, such as `.git` and `.env`.
  const auto is_hidden = [](std::string_view inner) { return contains(inner, "/."); };
  if (is_hidden(path)) {
    return missing;
  }
  const std::string named = normal_path(m_folder + path);
  follow(named);
  const Result<std::string> file = real_path(named);
  if (!file || !is_within(*file, m_folder) || is_hidden(file->substr(m_folder.size())) ||
      !is_file(*file)) {
    return missing;
  }
  follow(*file);
  Result<std::string> bytes = read_file(*file);
  if (!bytes) {
    return missing;
  }
  const std::string type = content_type_of(path);
  return {.body = type.starts_with("text/html") ? with_probe(*bytes) : std::move(*bytes),
          .type = type};
}

void PanelFiles::follow(const std::string& file) {
  if (m_files.insert(file).second) {
    watch_folders();
  }
}

/// Folders are watched, not files, which a bundler replaces. It may also remove its whole folder.
void PanelFiles::watch_folders() {
  std::set<std::string> folders;
  for (const std::string& file : m_files) {
    for (std::string_view above = file; above.size() > m_folder.size();) {
      above = parent_of(above);
      folders.emplace(above);
    }
  }
  std::erase_if(folders, [](const std::string& folder) { return !is_folder(folder); });
  if (const Result<bool> watched = m_watch.watch({folders.begin(), folders.end()}); !watched) {
    m_callbacks.problem(watched.error().message);
  }
}

void PanelFiles::take_event(const std::string& path) {
  if (std::ranges::none_of(m_files,
                           [&](const std::string& file) { return is_within(file, path); })) {
    return;
  }
  m_quiet.emplace(k_panel_settling_time, [this] { settle(); });
}

void PanelFiles::settle() {
  m_quiet.reset();
  watch_folders();
  m_callbacks.change();
}

}  // namespace assay::smoke
