#include "base/process/reaper_link.hpp"

#include <sys/socket.h>
#include <string>
#include <unordered_set>

#include "base/linux/reaper.hpp"

namespace assay {
namespace {

std::unordered_set<const ReaperLink*>& open_links() {
  static std::unordered_set<const ReaperLink*> links;
  return links;
}

}  // namespace

ReaperLink::ReaperLink(int socket)
    : m_socket(socket),
      m_suspension([this] { request(reaper::k_suspend); }, [this] { request(reaper::k_resume); }) {
  open_links().insert(this);
}

ReaperLink::~ReaperLink() {
  open_links().erase(this);
}

void ReaperLink::request(char what, std::string_view details) const {
  const std::string bytes = what + std::string(details);
  send(m_socket, bytes.data(), bytes.size(), MSG_NOSIGNAL);
}

void ReaperLink::kill_all() {
  for (const ReaperLink* link : open_links()) {
    link->request(reaper::k_kill);
  }
}

}  // namespace assay
