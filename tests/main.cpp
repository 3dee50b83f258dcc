#include <gmock/gmock.h>

#include "base/linux/reaper.hpp"

int main(int argc, char** argv) {
  assay::reaper::take_over_if_asked(argv);
  testing::InitGoogleMock(&argc, argv);
  return RUN_ALL_TESTS();
}
