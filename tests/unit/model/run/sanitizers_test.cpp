#include "model/run/sanitizers.hpp"

#include <gmock/gmock.h>

namespace assay {
namespace {

TEST(Sanitizers, TheirReportsAreToldFromOtherFailures) {
  for (const char* report :
       {"==================\nWARNING: DATA RACE\nRead at 0x00c000012345",
        "testing.go:1490: race detected during execution of test",
        "fatal error: concurrent map writes",
        "==12==ERROR: AddressSanitizer: heap-use-after-free on address 0x6",
        "==12==ERROR: LeakSanitizer: detected memory leaks",
        "WARNING: ThreadSanitizer: data race (pid=12)",
        "a.cpp:3:12: runtime error: signed integer overflow", "==12== Invalid write of size 4",
        "==12== 40 bytes in 1 blocks are definitely lost in loss record 1 of 1",
        "==12== ERROR SUMMARY: 2 errors from 1 contexts"}) {
    EXPECT_TRUE(has_sanitizer_report(report)) << report;
  }
  for (const char* other :
       {"panic: runtime error: index out of range [1] with length 1",
        "a_test.go:12: lost the race to the server",
        "a_test.go:12: runtime error: invalid memory address or nil pointer",
        "HtmlSanitizer.Escapes: expected <b>", "ERROR: HtmlSanitizer: unknown tag",
        "==12== ERROR SUMMARY: 0 errors from 0 contexts"}) {
    EXPECT_FALSE(has_sanitizer_report(other)) << other;
  }
}

}  // namespace
}  // namespace assay
