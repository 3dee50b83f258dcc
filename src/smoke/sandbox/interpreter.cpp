#include "smoke/sandbox/interpreter.hpp"

#include <array>
#include <cmath>
#include <cstdlib>

#include "base/process/stack_limit.hpp"
#include "base/quantities.hpp"
#include "base/text/json_object.hpp"
#include "base/text/unicode.hpp"
#include "sessions/runtime.hpp"
#include "smoke/sandbox/bytecode.hpp"

namespace assay::sandbox {
namespace {

/// A host's limit is for QuickJS in WebAssembly, where a call takes less of the stack than here.
/// GCC 14 gives the interpreter's function a frame three times as large as GCC 12 does.
constexpr std::size_t k_stack_factor = __GNUC__ >= 14 ? 11 : 4;
constexpr std::size_t k_max_script_stack = k_stack_factor * (std::size_t{512} << 10);
constexpr std::size_t k_parser_stack = std::size_t{4} << 20;
constexpr std::size_t k_first_collection = std::size_t{4} << 20;
constexpr std::size_t k_max_stack_text = 8000;

Interpreter& interpreter_at(void* opaque) {
  return *static_cast<Interpreter*>(opaque);
}

std::string over_heap(std::size_t limit) {
  return fmt::format("it used more than {} MiB of memory", limit >> 20);
}

}  // namespace

Interpreter::Interpreter(BlockingConnection& connection, Bytecodes& bytecodes, Heap& heap)
    : m_connection(connection), m_bytecodes(bytecodes), m_heap(heap) {
  allow_stack_of(k_max_script_stack + 2 * k_parser_stack);
  const JSMallocFunctions functions{allocate, release, reallocate, Heap::size_of};
  m_runtime = JS_NewRuntime2(&functions, this);
  JS_SetGCThreshold(m_runtime, k_first_collection);
  m_context = JS_NewContext(m_runtime);
  JS_SetContextOpaque(m_context, this);
  JS_SetInterruptHandler(
      m_runtime,
      [](JSRuntime*, void* self) {
        interpreter_at(self).check_limits();
        return 0;
      },
      this);
  const JSValue global = JS_GetGlobalObject(m_context);
  m_error_class = JS_GetPropertyStr(m_context, global, "Error");
  JS_FreeValue(m_context, global);

  std::array natives{JS_NewObject(m_context)};
  add_native<&Interpreter::send>(natives[0], "send", 1);
  add_native<&Interpreter::read>(natives[0], "read", 1);
  add_native<&Interpreter::has>(natives[0], "has", 1);
  add_native<&Interpreter::compile>(natives[0], "compile", 2);
  add_native<&Interpreter::now>(natives[0], "now", 0);
  add_native<&Interpreter::limit_time>(natives[0], "limitTime", 2);
  add_native<&Interpreter::limit_space>(natives[0], "limitSpace", 2);
  add_native<&Interpreter::abort>(natives[0], "abort", 1);
  const JSValue module = JS_NewObject(m_context);
  std::array lent{JS_UNDEFINED, JS_DupValue(m_context, module)};
  JS_FreeValue(m_context, call(function_of("smoke/realm.cjs", k_module_parameters), lent));
  m_harness = call(JS_GetPropertyStr(m_context, module, "exports"), natives);
  JS_FreeValue(m_context, module);
  JS_SetHostPromiseRejectionTracker(
      m_runtime,
      [](JSContext* context, JSValue promise, JSValue error, JS_BOOL is_handled, void* self) {
        std::array arguments{JS_DupValue(context, promise), JS_DupValue(context, error),
                             JS_NewBool(context, is_handled)};
        // It may be the stack's end that has rejected the promise.
        Interpreter& own = interpreter_at(self);
        JS_SetMaxStackSize(own.m_runtime, own.m_stack_limit + k_parser_stack);
        own.tell("noteRejection", arguments);
        JS_SetMaxStackSize(own.m_runtime, own.m_stack_limit);
      },
      this);
}

/// Past the limit it still serves, up to twice that, so that the fault can wait for a stack.
void* Interpreter::allocate(JSMallocState* state, std::size_t size) {
  Interpreter& self = interpreter_at(state->opaque);
  const std::size_t wanted = state->malloc_size + std::min(size, SIZE_MAX / 2);
  if (wanted > self.m_heap_base + self.m_heap_limit) {
    self.m_is_over_heap = true;
    if (wanted > self.m_heap_base + 2 * self.m_heap_limit) {
      self.end("threw", over_heap(self.m_heap_limit), false);
    }
  }
  void* const block = self.m_heap.allocate(size);
  self.m_heap_size = state->malloc_size += Heap::size_of(block);
  return block;
}

void Interpreter::release(JSMallocState* state, void* block) {
  state->malloc_size -= Heap::size_of(block);
  interpreter_at(state->opaque).m_heap.release(block);
}

void* Interpreter::reallocate(JSMallocState* state, void* block, std::size_t size) {
  const std::size_t old_size = Heap::size_of(block);
  if (size <= old_size && size > old_size / 2) {
    return block;
  }
  void* const moved = size == 0 ? nullptr : allocate(state, size);
  std::copy_n(static_cast<const char*>(block), std::min(size, old_size), static_cast<char*>(moved));
  release(state, block);
  return moved;
}

void Interpreter::check_limits() {
  if (m_is_over_heap) {
    end("threw", over_heap(m_heap_limit));
  }
  if (m_deadline && Clock::now() > *m_deadline) {
    end("timeout", text_of(m_why_overdue));
  }
}

void Interpreter::end(std::string_view reason, std::string_view message, bool has_stack) {
  JsonObject fault;
  fault.text("type", "fault").text("reason", reason).text("message", message);
  if (has_stack) {
    JS_SetInterruptHandler(m_runtime, nullptr, nullptr);
    JS_SetMaxStackSize(m_runtime, 0);
    fault.text("stack", stack_of(JS_CallConstructor(m_context, m_error_class, 0, nullptr)));
  }
  m_connection.send(fault.json());
  std::_Exit(EXIT_FAILURE);
}

std::string Interpreter::stack_of(JSValue error) {
  return text_of(JS_GetPropertyStr(m_context, error, "stack")).substr(0, k_max_stack_text);
}

std::string Interpreter::text_of(JSValue value) const {
  std::size_t size = 0;
  const char* bytes = JS_ToCStringLen(m_context, &size, value);
  std::string text(bytes == nullptr ? "" : bytes, size);
  JS_FreeCString(m_context, bytes);
  return text;
}

double Interpreter::number_of(JSValue value) const {
  double number = 0;
  JS_ToFloat64(m_context, &number, value);
  return number;
}

/// It takes the function and the arguments over.
JSValue Interpreter::call(JSValue function, std::span<JSValue> arguments) {
  const JSValue result = JS_Call(m_context, function, JS_UNDEFINED,
                                 static_cast<int>(arguments.size()), arguments.data());
  if (JS_IsException(result) != 0) {
    end("threw", "the realm's harness broke: " + text_of(JS_GetException(m_context)), false);
  }
  JS_FreeValue(m_context, function);
  for (const JSValue argument : arguments) {
    JS_FreeValue(m_context, argument);
  }
  return result;
}

double Interpreter::tell(const char* method, std::span<JSValue> arguments) {
  const JSValue result = call(JS_GetPropertyStr(m_context, m_harness, method), arguments);
  const double number = JS_IsNumber(result) != 0 ? number_of(result) : 0;
  JS_FreeValue(m_context, result);
  return number;
}

void Interpreter::obey(const std::string& order) {
  std::array arguments{JS_NewStringLen(m_context, order.data(), order.size())};
  tell("obey", arguments);
}

std::optional<Duration> Interpreter::run() {
  for (;;) {
    for (JSContext* context = nullptr; JS_ExecutePendingJob(m_runtime, &context) != 0;) {
    }
    check_limits();
    const double milliseconds = tell("tick", {});
    if (milliseconds != 0) {
      return milliseconds < 0 ? std::nullopt : std::optional(reported_milliseconds(milliseconds));
    }
  }
}

JSValue Interpreter::function_of(const std::string& path, std::string_view parameters) {
  std::string_view bytecode = precompiled(path);
  JS_SetMaxStackSize(m_runtime, k_parser_stack);
  if (bytecode.empty()) {
    const Result<std::string> text = read_file(path);
    if (text) {
      std::string& kept = m_bytecodes[Hasher().add(path).add(parameters).add(*text).value()];
      bytecode = kept =
          kept.empty() ? bytecode_of(m_context, path, parameters, *text).value_or("") : kept;
    } else {
      JS_ThrowTypeError(m_context, "%s", text.error().message.c_str());
    }
  }
  const JSValue script =
      bytecode.empty()
          ? JS_EXCEPTION
          : JS_ReadObject(m_context, reinterpret_cast<const std::uint8_t*>(bytecode.data()),
                          bytecode.size(), JS_READ_OBJ_BYTECODE);
  JS_SetMaxStackSize(m_runtime, m_stack_limit);
  return JS_IsException(script) != 0 ? script : JS_EvalFunction(m_context, script);
}

template <Interpreter::Native native>
void Interpreter::add_native(JSValue natives, const char* name, int count) {
  // QuickJS pads the arguments up to `count`.
  const auto function = [](JSContext* context, JSValue, int, JSValue* arguments) {
    return (interpreter_at(JS_GetContextOpaque(context)).*native)(arguments);
  };
  JS_SetPropertyStr(m_context, natives, name, JS_NewCFunction(m_context, function, name, count));
}

JSValue Interpreter::send(const JSValue* arguments) {
  check_limits();
  m_connection.send(text_of(arguments[0]));
  return JS_UNDEFINED;
}

JSValue Interpreter::read(const JSValue* arguments) {
  const Result<std::string> bytes = read_embedded_or_file(text_of(arguments[0]));
  const std::string text = valid_utf8(without_bom(bytes.value_or("")));
  return bytes ? JS_NewStringLen(m_context, text.data(), text.size()) : JS_UNDEFINED;
}

JSValue Interpreter::has(const JSValue* arguments) {
  return JS_NewBool(m_context, is_embedded_or_file(text_of(arguments[0])) ? 1 : 0);
}

JSValue Interpreter::compile(const JSValue* arguments) {
  return function_of(text_of(arguments[0]), text_of(arguments[1]));
}

JSValue Interpreter::now(const JSValue* /*arguments*/) {
  return JS_NewFloat64(m_context, in_milliseconds(Clock::now() - m_start));
}

JSValue Interpreter::limit_time(const JSValue* arguments) {
  check_limits();
  const double seconds = number_of(arguments[0]) / 1000;
  m_deadline = seconds == 0 || !std::isfinite(seconds)
                   ? std::nullopt
                   : std::optional(Clock::now() + reported_seconds(seconds));
  JS_FreeValue(m_context, std::exchange(m_why_overdue, JS_DupValue(m_context, arguments[1])));
  return JS_UNDEFINED;
}

JSValue Interpreter::limit_space(const JSValue* arguments) {
  m_heap_base = m_heap_size;
  m_heap_limit = static_cast<std::size_t>(number_of(arguments[0]));
  m_stack_limit = std::min(k_stack_factor * static_cast<std::size_t>(number_of(arguments[1])),
                           k_max_script_stack);
  JS_SetMaxStackSize(m_runtime, m_stack_limit);
  return JS_UNDEFINED;
}

JSValue Interpreter::abort(const JSValue* arguments) {
  end("threw", text_of(arguments[0]));
}

}  // namespace assay::sandbox
