#include "model/changes/dependencies.hpp"

#include "model/packing.hpp"

namespace assay {
namespace {

void pack_names(Packer& out, const std::set<std::string>& names) {
  out.texts({names.begin(), names.end()});
}

std::set<std::string> unpack_names(Unpacker& in) {
  const Strings names = in.texts();
  return {names.begin(), names.end()};
}

}  // namespace

// The format has two lists that only format 3 of the store fills, and that nothing needs.
std::string encode(const Footprint& footprint) {
  Packer out;
  out.text(encode(footprint.data)).texts({});
  pack_names(out, footprint.measured);
  pack_names(out, footprint.unsound);
  out.number(footprint.listings.size());
  for (const auto& [folder, names] : footprint.listings) {
    out.text(folder).number(names);
  }
  out.number(0);
  for (const auto& [test, product] : footprint.products) {
    out.text(test).number(product);
  }
  return out.bytes();
}

std::optional<Footprint> decode_footprint(std::string_view bytes) {
  Unpacker in(bytes);
  auto data = decode_inputs(in.text());
  if (!data) {
    return std::nullopt;
  }
  Footprint footprint{.data = std::move(*data)};
  in.texts();
  footprint.measured = unpack_names(in);
  footprint.unsound = unpack_names(in);
  for (auto left = in.number(); left > 0 && in.ok(); --left) {
    footprint.listings.insert({in.text(), in.number()});
  }
  for (auto left = in.number(); left > 0 && in.ok(); --left) {
    in.text();
    in.texts();
  }
  while (!in.at_end()) {
    footprint.products.insert({in.text(), in.number()});
  }
  return in.ok() ? std::optional(std::move(footprint)) : std::nullopt;
}

std::string encode(const Surroundings& surroundings) {
  Packer out;
  out.number(surroundings.files).number(surroundings.variables).number(surroundings.settings);
  out.number(surroundings.other_files);
  out.number(surroundings.unseen_since.value_or(WallTime()).time_since_epoch().count());
  pack_names(out, surroundings.uncertain_code);
  pack_names(out, surroundings.variables_read);
  return out.bytes();
}

std::optional<Surroundings> decode_surroundings(std::string_view bytes) {
  Unpacker in(bytes);
  Surroundings surroundings{in.number(), in.number(), in.number(), in.number()};
  if (const WallTime since(in.number<Duration>()); since != WallTime()) {
    surroundings.unseen_since = since;
  }
  surroundings.uncertain_code = unpack_names(in);
  surroundings.variables_read = unpack_names(in);
  return in.ok() ? std::optional(std::move(surroundings)) : std::nullopt;
}

}  // namespace assay
