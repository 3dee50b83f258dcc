#pragma once

#include <memory>
#include <mutex>
#include <string>
#include <unordered_map>

#include "adapters/analyst.hpp"

namespace assay {

/// What a workspace's files hold now. Thread-safe. A file is read again only if it has changed.
class SourceVersions {
 public:
  struct Version {
    /// `k_no_hash` for a file that cannot be read.
    Hash content = k_no_hash;
    std::shared_ptr<const CodeOutline> outline;
  };

  explicit SourceVersions(std::string root) : m_root(std::move(root)) {}

  /// Without an analyst, it may lack its outline.
  Version of(const std::string& file, const Analyst* analyst = nullptr);
  static Hash content_of(std::string_view file, std::string_view text);

 private:
  struct Entry {
    Hash stamp = k_no_hash;
    const Analyst* analyst = nullptr;
    Version version;
  };

  std::string m_root;
  std::mutex m_mutex;
  std::unordered_map<std::string, Entry> m_entries;
};

}  // namespace assay
