#include "model/changes/dependencies.hpp"

#include "model/packing.hpp"

namespace assay {

std::string encode(const DataDependencies& footprint) {
  Packer out;
  out.text(encode(footprint.data));
  for (const auto* names : {&footprint.outputs, &footprint.measured, &footprint.unsound}) {
    out.texts({names->begin(), names->end()});
  }
  out.number(footprint.listings.size());
  for (const auto& [folder, names] : footprint.listings) {
    out.text(folder).number(names);
  }
  out.number(footprint.readers.size());
  for (const auto& [path, tests] : footprint.readers) {
    out.text(path).texts(tests);
  }
  for (const auto& [test, product] : footprint.products) {
    out.text(test).number(product);
  }
  return out.bytes();
}

std::optional<DataDependencies> decode_footprint(std::string_view bytes) {
  Unpacker in(bytes);
  auto data = decode_inputs(in.text());
  if (!data) {
    return std::nullopt;
  }
  DataDependencies footprint{.data = std::move(*data)};
  for (auto* names : {&footprint.outputs, &footprint.measured, &footprint.unsound}) {
    const Strings read = in.texts();
    names->insert(read.begin(), read.end());
  }
  for (auto left = in.number(); left > 0 && in.ok(); --left) {
    footprint.listings.insert({in.text(), in.number()});
  }
  for (auto left = in.number(); left > 0 && in.ok(); --left) {
    footprint.readers.insert({in.text(), in.texts()});
  }
  while (!in.at_end()) {
    footprint.products.insert({in.text(), in.number()});
  }
  return in.ok() ? std::optional(std::move(footprint)) : std::nullopt;
}

}  // namespace assay
