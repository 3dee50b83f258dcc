// QuickJS, with the natives of runtime/smoke/protocol.d.ts and nothing else of the outside.
#pragma once

#include <quickjs.h>
#include <map>
#include <optional>
#include <span>
#include <string>

#include "base/hash.hpp"
#include "base/net/blocking_connection.hpp"
#include "smoke/sandbox/heap.hpp"

namespace assay::sandbox {

/// Compiled scripts by the hash of their text, so that each further activation is quick.
using Bytecodes = std::map<Hash, std::string>;

/// A breach of its limits is told as a `fault` event, and ends the process: nothing that was
/// interrupted has to be unwound.
class Interpreter {
 public:
  Interpreter(BlockingConnection& connection, Bytecodes& bytecodes, Heap& heap);
  Interpreter(const Interpreter&) = delete;
  Interpreter& operator=(const Interpreter&) = delete;
  ~Interpreter() { m_heap.clear(); }

  void obey(const std::string& order);
  /// Runs until it has to wait. Gives the time until a timer is due, if one will be.
  std::optional<Duration> run();

 private:
  using Native = JSValue (Interpreter::*)(const JSValue* arguments);

  template <Native native>
  void add_native(JSValue natives, const char* name, int count);
  JSValue send(const JSValue* arguments);
  JSValue read(const JSValue* arguments);
  JSValue has(const JSValue* arguments);
  JSValue compile(const JSValue* arguments);
  JSValue now(const JSValue* arguments);
  JSValue limit_time(const JSValue* arguments);
  JSValue limit_space(const JSValue* arguments);
  JSValue abort(const JSValue* arguments);

  JSValue function_of(const std::string& path, std::string_view parameters);
  JSValue call(JSValue function, std::span<JSValue> arguments);
  double tell(const char* method, std::span<JSValue> arguments);
  [[nodiscard]] std::string text_of(JSValue value) const;
  [[nodiscard]] double number_of(JSValue value) const;
  std::string stack_of(JSValue error);
  static void* allocate(JSMallocState* state, std::size_t size);
  static void release(JSMallocState* state, void* block);
  static void* reallocate(JSMallocState* state, void* block, std::size_t size);
  void check_limits();
  [[noreturn]] void end(std::string_view reason, std::string_view message, bool has_stack = true);

  BlockingConnection& m_connection;
  Bytecodes& m_bytecodes;
  Heap& m_heap;
  Clock::time_point m_start = Clock::now();
  std::optional<Clock::time_point> m_deadline;
  JSValue m_why_overdue{};
  std::size_t m_heap_size = 0;
  std::size_t m_heap_base = 0;
  std::size_t m_heap_limit = std::size_t{512} << 20;
  std::size_t m_stack_limit = std::size_t{1} << 20;
  bool m_is_over_heap = false;
  JSRuntime* m_runtime = nullptr;
  JSContext* m_context = nullptr;
  JSValue m_error_class{};
  JSValue m_harness{};
};

}  // namespace assay::sandbox
