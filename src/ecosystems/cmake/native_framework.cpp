#include "ecosystems/cmake/native_framework.hpp"

#include "base/fs/paths.hpp"
#include "ecosystems/cmake/project/script.hpp"

namespace assay::cmake {

void NativeFramework::scan(FileScan& found, std::string_view text,
                           syntax::Memory* /*memory*/) const {
  if (name_of(found.file) != k_list_file) {
    found.floating = true;
    scan_source(found, text);
  }
}

std::shared_ptr<Driver> NativeFramework::open(const Program& program,
                                              ProjectContext& context) const {
  const auto* native = dynamic_cast<const NativeProgram*>(&program);
  return native != nullptr && native->framework == this ? drive(*native, context) : nullptr;
}

std::shared_ptr<Program> unbuilt_program(NodeInfo node) {
  auto program = std::make_shared<Program>();
  program->node = std::move(node);
  program->is_built = false;
  return program;
}

std::shared_ptr<Program> unbuilt_program(const Node& known) {
  return unbuilt_program(NodeInfo{known.key, known.occurrence, known.label, known.kind,
                                  known.description, known.handle, known.location, known.tags});
}

Listing listing_failure(const Captured& listed) {
  const std::string said = excerpt_of(trim(listed.errors), k_max_message);
  TestResult failure = TestResult::errored(
      Reason::crash, fmt::format("{} instead of listing its tests{}{}",
                                 listed.failure("the program"), said.empty() ? "" : ":\n", said));
  failure.output = excerpt_of(listed.output + listed.errors, Excerpt::k_default_limit);
  return {.problem = std::move(failure)};
}

}  // namespace assay::cmake
