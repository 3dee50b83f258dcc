#pragma once

#include <uv.h>

namespace assay {

uv_loop_t* main_loop();

/// Closes a libuv handle made with `new`. libuv needs the memory until its loop next turns.
template <class Handle>
void close_and_delete(Handle* handle) {
  uv_close(reinterpret_cast<uv_handle_t*>(handle),
           [](uv_handle_t* closed) { delete reinterpret_cast<Handle*>(closed); });
}

}  // namespace assay
