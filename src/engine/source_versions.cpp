#include "engine/source_versions.hpp"

namespace assay {

Hash SourceVersions::content_of(std::string_view file, std::string_view text) {
  return Hasher().add(file).add(text).value();
}

SourceVersions::Version SourceVersions::of(const std::string& file, const Analyst* analyst) {
  const std::string path = join_path(m_root, file);
  const Hash stamp = status_of(path).value_or(FileStatus()).stamp;
  {
    const std::lock_guard lock(m_mutex);
    if (const auto known = m_entries.find(file);
        known != m_entries.end() && known->second.stamp == stamp &&
        (analyst == nullptr || known->second.analyst == analyst)) {
      return known->second.version;
    }
  }
  Version version;
  if (const Result<std::string> text = read_file(path)) {
    version.content = content_of(file, *text);
    if (auto outline = analyst == nullptr ? std::nullopt : analyst->outline(file, *text)) {
      version.outline = std::make_shared<const CodeOutline>(std::move(*outline));
    }
  }
  const std::lock_guard lock(m_mutex);
  m_entries[file] = {stamp, analyst, version};
  return version;
}

}  // namespace assay
