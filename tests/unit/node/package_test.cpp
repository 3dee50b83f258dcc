#include "node/package_files.hpp"

#include <fmt/format.h>
#include <gmock/gmock.h>

#include "support/sandbox.hpp"

namespace assay::node {
namespace {

TEST(NodePackage, WhatItImportsFromOutsideIsAnInputHoweverItIsNamed) {
  for (const auto& [written, file] : {std::pair{"a.jsx", "a.jsx"},
                                      {"a", "a.jsx"},
                                      {"a.js", "a.ts"},
                                      {"a", "a.json"},
                                      {"a.json", "a.json"},
                                      {"a", "a/index.tsx"},
                                      {"a", "a/index.mjs"},
                                      {"a", "a/index.cjs"}}) {
    const test::Sandbox box;
    box.write("package/main.js", fmt::format("import a from '../{}';", written));
    box.write(file, "");
    box.write("other.js", "");
    Strings paths;
    std::ranges::transform(inputs_of_extension(box.path("package")), std::back_inserter(paths),
                           &Input::path);
    EXPECT_THAT(paths, testing::Contains(box.path(file))) << written;
    EXPECT_THAT(paths, testing::Not(testing::Contains(box.path("other.js"))));
  }
}

}  // namespace
}  // namespace assay::node
