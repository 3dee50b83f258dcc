#include "model/tree/id.hpp"

#include <fmt/core.h>
#include <algorithm>

#include "base/text/text.hpp"
#include "base/text/unicode.hpp"

namespace assay {
namespace {

void append_escaped(std::string& id, std::string_view text) {
  while (!text.empty()) {
    const CodePoint c = decode_utf8(text);
    const std::string_view bytes = text.substr(0, c.size);
    if (is_printable(c) && c.value != '%' && c.value != ':' && c.value != '@') {
      id += bytes;
    } else {
      for (const char byte : bytes) {
        id += fmt::format("%{:02X}", static_cast<unsigned char>(byte));
      }
    }
    text.remove_prefix(c.size);
  }
}

}  // namespace

std::string project_id(const ProjectName& project) {
  std::string id = project.ecosystem + ":";
  append_escaped(id, project.folder);
  return id;
}

std::string child_id(std::string_view parent, std::string_view key, int occurrence) {
  std::string id;
  id.reserve(parent.size() + 2 + key.size());
  append_escaped(id.append(parent).append("::"), key);
  if (occurrence > 1) {
    id += fmt::format("@{}", occurrence);
  }
  return id;
}

std::optional<ProjectName> project_of(std::string_view id) {
  const std::string_view ecosystem = id.substr(0, id.find(':'));
  id.remove_prefix(std::min(ecosystem.size() + 1, id.size()));
  const std::string_view folder = id.substr(0, id.find(':'));
  if (ecosystem.empty() || folder.empty()) {
    return std::nullopt;
  }
  return ProjectName{std::string(ecosystem), percent_decoded(folder)};
}

std::string_view last_segment(std::string_view id) {
  return id.substr(id.rfind(':') + 1);
}

std::vector<std::string_view> lineage_of(std::string_view id) {
  std::vector<std::string_view> ids;
  for (auto end = id.find("::"); end != std::string_view::npos; end = id.find("::", end + 2)) {
    ids.push_back(id.substr(0, end));
  }
  ids.push_back(id);
  return ids;
}

std::size_t depth_of(std::string_view id) {
  return std::ranges::count(id, ':') / 2;
}

}  // namespace assay
