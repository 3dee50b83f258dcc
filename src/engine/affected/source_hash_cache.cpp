#include "engine/affected/source_hash_cache.hpp"

#include "base/fs/paths.hpp"

namespace assay {

Hash SourceHashCache::content_of(std::string_view file, std::string_view text) {
  return Hasher().add(file).add(text).value();
}

SourceHashCache::Version SourceHashCache::of(const std::string& file,
                                             const SourceRules* source_rules) {
  const std::string path = join_path(m_root, file);
  const Hash stamp = stamp_of(path);
  {
    const std::lock_guard lock(m_mutex);
    if (const auto known = m_entries.find(file);
        known != m_entries.end() && known->second.stamp == stamp &&
        (source_rules == nullptr || known->second.source_rules == source_rules)) {
      return known->second.version;
    }
  }
  Version version;
  if (const Result<std::string> text = read_file(path)) {
    version.content = content_of(file, *text);
    if (auto outline =
            source_rules == nullptr ? std::nullopt : source_rules->outline(file, *text)) {
      version.outline = std::make_shared<const CodeOutline>(std::move(*outline));
    }
  }
  const std::lock_guard lock(m_mutex);
  m_entries[file] = {stamp, source_rules, version};
  return version;
}

}  // namespace assay
