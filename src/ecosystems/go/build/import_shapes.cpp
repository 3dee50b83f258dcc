#include "ecosystems/go/build/import_shapes.hpp"

#include <algorithm>

#include "base/fs/files.hpp"
#include "base/fs/paths.hpp"
#include "ecosystems/go/scan/top_level_scan.hpp"

namespace assay::go {
namespace {

void add_shape(std::string_view source, Hasher& shape) {
  const Outline outline = outline_of(source);
  const auto body = std::ranges::find_if(outline.items,
                                         [](const Item& item) { return item.keyword != "import"; });
  const bool has_body = outline.balanced && body != outline.items.end();
  shape.add(has_body ? std::string_view(source.begin(), body->text.begin()) : source);
  constexpr std::string_view k_embed = "//go:embed";
  for (auto at = source.find(k_embed); at != std::string_view::npos;
       at = source.find(k_embed, at + 1)) {
    shape.add(source.substr(at, source.find('\n', at) - at));
  }
}

}  // namespace

Hash ImportShapes::of(const InputRecord& record) {
  if (!record.is_known()) {
    return k_no_hash;
  }
  Hasher shape;
  for (const auto& [input, content, stamp] : record.inputs) {
    if (input.shape == Input::Shape::files_in && !is_absolute(input.path)) {
      Hash& package = m_packages[input];
      package = package == k_no_hash ? of_package(input) : package;
      shape.add(package);
    } else if (input.shape != Input::Shape::pattern) {
      shape.add(content);
    }
  }
  return shape.value();
}

Hash ImportShapes::of_package(const Input& package) const {
  const std::string folder = join_path(m_workspace, package.path);
  Hasher shape;
  for (const auto& [name, status] : status_of_files(folder, name_filter(package))) {
    shape.add(name);
    if (name.ends_with(".go")) {
      add_shape(read_text(join_path(folder, name)).value_or(""), shape);
    }
  }
  return shape.value();
}

}  // namespace assay::go
