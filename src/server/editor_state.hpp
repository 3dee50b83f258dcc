#pragma once

#include <map>
#include <memory>

#include "server/folder.hpp"

namespace assay::server {

/// The folders and the documents that an editor has open. Each folder knows the text of those in
/// it.
class EditorState {
 public:
  /// A request holds this, so that the folder outlives it even if the editor closes it.
  using FolderPointer = std::shared_ptr<Folder>;

  struct Place {
    FolderPointer folder;
    std::string file;
  };

  explicit EditorState(Client& client) : m_client(client) {}

  void add_folder(const std::string& uri);
  void remove_folder(const std::string& uri);
  [[nodiscard]] const std::map<std::string, FolderPointer>& folders() const { return m_folders; }
  /// With no URI, the only folder.
  [[nodiscard]] Result<FolderPointer> folder(const Json& uri) const;

  void open(const std::string& uri, std::string text);
  void change(const std::string& uri, const Json& changes);
  void close(const std::string& uri);
  void note_version(const std::string& uri, const Json& version);
  /// As JSON: null for a document that is not open.
  [[nodiscard]] std::string version_of(const std::string& path) const;
  /// In each folder that holds a document, the innermost last.
  [[nodiscard]] std::vector<Place> places_of(const std::string& uri) const;

  /// To be awaited before it goes.
  Task<> close_folders();

 private:
  static Task<> close_folder(FolderPointer folder);

  Client& m_client;
  /// Both by their paths.
  std::map<std::string, FolderPointer> m_folders;
  std::map<std::string, std::string> m_documents;
  std::map<std::string, std::string> m_versions;
  TaskGroup m_closing;
};

}  // namespace assay::server
