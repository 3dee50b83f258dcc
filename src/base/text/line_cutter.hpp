#pragma once

#include <cstddef>
#include <string>
#include <string_view>

namespace assay {

/// For output that is read line by line, in which every byte counts. `take` gets each line with its
/// line feed, and `unread` keeps the unfinished one. Once that has `limit` bytes, `shorten` must
/// remove some. So even long lines come apart in the same places however the bytes arrive.
template <class Take, class Shorten>
void cut_lines(std::string& unread, std::string_view bytes, std::size_t limit, const Take& take,
               const Shorten& shorten) {
  while (!bytes.empty()) {
    const std::string_view fitting = bytes.substr(0, limit - unread.size());
    const auto end = fitting.find('\n');
    const std::string_view piece =
        end == std::string_view::npos ? fitting : fitting.substr(0, end + 1);
    unread += piece;
    bytes.remove_prefix(piece.size());
    if (end != std::string_view::npos) {
      take(unread);
      unread.clear();
    } else if (unread.size() == limit) {
      shorten();
    }
  }
}

/// The same, where the pieces of a long line count as lines.
template <class Take>
void cut_lines(std::string& unread, std::string_view bytes, std::size_t limit, const Take& take) {
  cut_lines(unread, bytes, limit, take, [&] {
    take(unread);
    unread.clear();
  });
}

}  // namespace assay
