#pragma once

#include <string_view>

#include "base/process/suspension.hpp"

namespace assay {

/// assay's end of the socket to a reaper. While it lives, the reaper's processes are suspended
/// together with assay.
class ReaperLink {
 public:
  explicit ReaperLink(int socket);
  ReaperLink(const ReaperLink&) = delete;
  ReaperLink& operator=(const ReaperLink&) = delete;
  ~ReaperLink();

  /// One of those in reaper.hpp.
  void request(char what, std::string_view details = {}) const;
  /// Has every reaper kill its processes at once.
  static void kill_all();

 private:
  int m_socket;
  SuspensionWatch m_suspension;
};

}  // namespace assay
