#include "model/run/sanitizers.hpp"

#include "base/text/regex.hpp"

namespace assay {

bool has_sanitizer_report(std::string_view output) {
  static const Regex report(
      R"(WARNING: DATA RACE|race detected (during execution|outside) of |fatal error: concurrent map )"
      R"(|fatal error: checkptr: |(ERROR|WARNING|SUMMARY): )"
      R"((Address|HWAddress|Leak|Thread|Memory|UndefinedBehavior|Type|Realtime)Sanitizer: )"
      R"(|:\d+:\d+: runtime error: |==\d+== (ERROR SUMMARY: [1-9]|Invalid (read|write|free)|Mismatched free)"
      R"(|Conditional jump|Use of uninitialised|Syscall param|Possible data race)"
      R"(|[\d,]+ (\(.*\) )?bytes in [\d,]+ blocks are definitely lost))");
  return report.found_in(output);
}

}  // namespace assay
