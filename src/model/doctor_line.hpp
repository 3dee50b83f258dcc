#pragma once

#include <cstdint>
#include <string>

namespace assay {

/// One line of `assay doctor`.
struct DoctorLine {
  enum class Level : std::uint8_t { fine, note, problem };

  std::string topic;
  Level level = Level::fine;
  std::string text;
};

}  // namespace assay
