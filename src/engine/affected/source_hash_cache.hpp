#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "interfaces/capabilities/source_rules.hpp"

namespace assay {

/// What a workspace's files hold now. Thread-safe. A file is read again only if it has changed.
class SourceHashCache {
 public:
  struct Version {
    /// `k_no_hash` for a file that cannot be read.
    Hash content = k_no_hash;
    std::shared_ptr<const CodeOutline> outline;
  };

  explicit SourceHashCache(std::string root) : m_root(std::move(root)) {}

  /// Without an analyst, it may lack its outline.
  Version of(const std::string& file, const SourceRules* source_rules = nullptr);
  static Hash content_of(std::string_view file, std::string_view text);

 private:
  struct Entry {
    Hash stamp = k_no_hash;
    const SourceRules* source_rules = nullptr;
    Version version;
  };

  std::string m_root;
  std::mutex m_mutex;
  std::unordered_map<std::string, Entry> m_entries;
};

}  // namespace assay
