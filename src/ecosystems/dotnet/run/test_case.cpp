#include "ecosystems/dotnet/run/test_case.hpp"

#include <algorithm>

#include "model/packing.hpp"

namespace assay::dotnet {

void TestCase::add_trait(std::string_view name, std::string_view value) {
  std::string tag = fmt::format("{}={}", name, value);
  if (value.empty() || is_one_of(lowercase(name), {"category", "testcategory"})) {
    tag = value.empty() ? name : value;
  }
  if (!tag.empty() && std::ranges::count(tags, tag) == 0) {
    tags.push_back(std::move(tag));
  }
}

std::string encode(const std::vector<TestCase>& cases) {
  Packer out;
  out.number(cases.size());
  for (const TestCase& each : cases) {
    out.text(each.id).text(each.type).text(each.instance).text(each.method);
    out.text(each.display_name).texts(each.path).text(each.location.file);
    out.number(each.location.line).number(static_cast<int>(each.state)).text(each.wire);
    out.texts(each.tags);
  }
  return out.bytes();
}

std::optional<std::vector<TestCase>> decode_cases(std::string_view bytes) {
  std::vector<TestCase> cases;
  Unpacker in(bytes);
  for (auto left = in.number(); left > 0 && in.ok(); --left) {
    cases.push_back({.id = in.text(),
                     .type = in.text(),
                     .instance = in.text(),
                     .method = in.text(),
                     .display_name = in.text(),
                     .path = in.texts(),
                     .location = {in.text(), in.number<int>()},
                     .state = in.number<TestCase::State>(),
                     .wire = in.text(),
                     .tags = in.texts()});
  }
  return in.ok() ? std::optional(std::move(cases)) : std::nullopt;
}

}  // namespace assay::dotnet
