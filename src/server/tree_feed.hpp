#pragma once

#include <map>
#include <unordered_map>

#include "engine/watch/live_tree.hpp"
#include "server/client.hpp"

namespace assay::server {

/// Keeps a client's copy of one folder's tree up to date, by `assay/tree` notifications that hold
/// only what has changed. The copy has every project's root, and the rest of those that it follows.
class TreeFeed {
 public:
  TreeFeed(Client& client, std::string folder_uri)
      : m_client(client), m_folder_uri(std::move(folder_uri)) {}

  /// Nothing is sent before this.
  void start() { m_is_started = true; }
  void follow(const std::string& project);
  /// `problem` says why the folder cannot be read; empty if it can.
  void sync(const LiveTree::Projects& projects, const std::string& problem);
  /// The next notification goes out even with no difference in it.
  void note_news() { m_has_news = m_is_started; }

  /// Makes sure that the copy has a node that a run is about to name. The store may not have it
  /// yet, so it stays until `unpin`.
  void pin(const Node& node, const LiveTree::Projects& projects);
  void unpin();
  void flush();

 private:
  struct Sent {
    Hash content = k_no_hash;
    /// Of the project, when the node was last in it.
    std::uint64_t version = 0;
    bool is_pinned = false;
  };
  struct Copy {
    bool is_followed = false;
    /// Zero if it must be compared again.
    std::uint64_t version = 0;
    std::unordered_map<std::string, Sent> nodes;
  };

  void sync_project(Copy& copy, const LiveProject& project);
  void remove_outdated(Copy& copy);
  void queue(const std::string& node);

  Client& m_client;
  std::string m_folder_uri;
  bool m_is_started = false;
  std::map<std::string, Copy> m_copies;
  std::string m_problem;
  bool m_has_news = false;
  JsonArray m_changed;
  Strings m_removed;
};

}  // namespace assay::server
