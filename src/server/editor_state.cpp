#include "server/editor_state.hpp"

#include "base/fs/paths.hpp"
#include "server/text_document.hpp"

namespace assay::server {

void EditorState::add_folder(const std::string& uri) {
  const auto path = path_of_uri(uri);
  if (!path) {
    m_client.log(Severity::warning, fmt::format("{} is not a folder of this machine", uri));
  } else if (FolderPointer& folder = m_folders[*path]; !folder) {
    folder = std::make_shared<Folder>(m_client, uri, *path);
    for (const auto& [document, text] : m_documents) {
      if (is_within(document, *path)) {
        folder->set_text(shorten_path(document, *path), text);
      }
    }
  }
}

void EditorState::remove_folder(const std::string& uri) {
  if (auto removed = m_folders.extract(path_of_uri(uri).value_or(""))) {
    m_closing.start(close_folder(std::move(removed.mapped())));
  }
}

Task<> EditorState::close_folder(FolderPointer folder) {
  co_await folder->close();
}

Task<> EditorState::close_folders() {
  for (auto& [path, folder] : std::exchange(m_folders, {})) {
    m_closing.start(close_folder(std::move(folder)));
  }
  co_await m_closing.join();
}

Result<EditorState::FolderPointer> EditorState::folder(const Json& uri) const {
  if (uri.is_null() && m_folders.size() == 1) {
    return m_folders.begin()->second;
  }
  const auto found = m_folders.find(path_of_uri(uri.text()).value_or(""));
  if (found == m_folders.end()) {
    return fail("folder must be the URI of one of the workspace's {}, not {}",
                count_of(m_folders.size(), "folder"), uri.dump());
  }
  return found->second;
}

std::vector<EditorState::Place> EditorState::places_of(const std::string& uri) const {
  const auto document = path_of_uri(uri);
  std::vector<Place> places;
  for (const auto& [path, folder] : m_folders) {
    if (document && is_within(*document, path)) {
      places.push_back({folder, shorten_path(*document, path)});
    }
  }
  return places;
}

void EditorState::open(const std::string& uri, std::string text) {
  if (const auto path = path_of_uri(uri)) {
    m_documents[*path] = std::move(text);
    change(uri, {});
  }
}

void EditorState::change(const std::string& uri, const Json& changes) {
  const auto document = m_documents.find(path_of_uri(uri).value_or(""));
  if (document == m_documents.end()) {
    return;
  }
  for (const Json& change : changes.items()) {
    apply_change(document->second, change);
  }
  for (const auto& [folder, file] : places_of(uri)) {
    folder->set_text(file, document->second);
  }
}

void EditorState::close(const std::string& uri) {
  for (const auto& [folder, file] : places_of(uri)) {
    folder->drop_text(file);
  }
  m_documents.erase(path_of_uri(uri).value_or(""));
  m_versions.erase(path_of_uri(uri).value_or(""));
}

void EditorState::note_version(const std::string& uri, const Json& version) {
  m_versions[path_of_uri(uri).value_or("")] = version.dump();
}

std::string EditorState::version_of(const std::string& path) const {
  const auto found = m_versions.find(path);
  return found == m_versions.end() ? "null" : found->second;
}

}  // namespace assay::server
