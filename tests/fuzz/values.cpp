// Short texts, and the encodings of the store's caches.

#include "base/fs/paths.hpp"
#include "base/text/json_object.hpp"
#include "base/text/unicode.hpp"
#include "base/time.hpp"
#include "ecosystems/dotnet/build/build_notes.hpp"
#include "ecosystems/dotnet/run/test_case.hpp"
#include "ecosystems/go/scan/literals.hpp"
#include "ecosystems/go/scan/names.hpp"
#include "ecosystems/go/suites/suite_facts.hpp"
#include "ecosystems/javascript/project/scripts.hpp"
#include "fuzz/target.hpp"
#include "model/changes/code_outline.hpp"
#include "model/changes/dependencies.hpp"
#include "model/changes/inputs.hpp"
#include "model/packing.hpp"
#include "model/tree/id.hpp"
#include "model/tree/matching.hpp"
#include "node/version_range.hpp"
#include "server/text_document.hpp"

namespace assay::fuzz {
namespace {

void check_escapes(std::string_view text) {
  const std::string valid = valid_utf8(text);
  require(valid_utf8(valid) == valid, "mended text needs no mending");
  require(percent_decoded(percent_encoded(text)) == text, "a URL's value comes back");
  require(Json::parse(as_ascii(JsonArray().text(text).json())).value().texts() == Strings{valid},
          "a JSON string comes back");
  require(printable(text).find_first_of("\n\x1b") == std::string::npos &&
              !contains(printable_block(text), "\x1b"),
          "printable text cannot drive a terminal");
  fit_columns(printable(text), text.size() % 16);
  const ProjectName project{"go", std::string(text)};
  const std::string id = child_id(project_id(project), text, 2);
  require(text.empty() || (project_of(id) == project && depth_of(id) == 1), "an id loses nothing");
}

void check_values(std::string_view text) {
  check_escapes(text);
  require(parse_duration(text).value_or(Duration()) >= Duration(), "no duration is negative");
  if (const auto range = node::VersionRange::parse(text)) {
    require(range->holds(range->floor()), "a range holds its lowest version");
  }
  const std::string path = normal_path(text);
  require(normal_path(path) == path, "a normal path stays as it is");
  if (const auto named = server::path_of_uri(text)) {
    require(server::path_of_uri(server::uri_of_path(*named)) == named, "a URI's path comes back");
  }
  project_of(text);
  go::unquote(text);
  go::rewrite_name(text);
  javascript::commands_of(text);
  fits_title(text.substr(text.size() / 2), text.substr(0, text.size() / 2));
}

template <class Decode>
void require_stable(std::string_view bytes, Decode decode) {
  if (const auto value = decode(bytes)) {
    const auto again = decode(encode(*value));
    require(again && encode(*again) == encode(*value), "what was read can be written and read");
  }
}

void check_caches(std::string_view bytes) {
  require_stable(bytes, decode_scan);
  require_stable(bytes, decode_outline);
  require_stable(bytes, decode_inputs);
  require_stable(bytes, decode_footprint);
  require_stable(bytes, decode_surroundings);
  require_stable(bytes, decode_build_access);
  require_stable(bytes, dotnet::decode_cases);
  decode_regions(bytes);
  dotnet::BuildNotes::decode(bytes);
  go::facts_in({.facts = std::string(bytes)});
}

}  // namespace

Targets value_targets() {
  return {
      {"values",
       check_values,
       {},
       {"1h30m0.5s", ">=1.2.x <2 || ^0.1.2-a+b || 1 - 2", "file:///a%20b/../é😀",
        "\x1b[1;31ma\x1b]8;;b\a\r\n", R"("a\u00e9\101\n")", "cd a && (b; c) && 'd;' ; e"}},
      {"caches",
       check_caches,
       {},
       {encode(FileScan{.file = "a", .declarations = {{.key = "b", .children = {{.key = "c"}}}}}),
        encode(CodeOutline{.functions = {{.key = "a"}}}),
        encode(InputRecord{.inputs = {{.input = {.path = "a"}}}}), encode(Footprint()),
        encode(Regions{Region::of_line(Region::Type::statement, 1, 2)}),
        Packer().number(0).number(1 << 30).number(0).number(1 << 30).bytes() + std::string(5, '\0'),
        dotnet::encode({{.id = "a", .path = {"b"}}}),
        go::encode({.types = {{.name = "A", .fields = {{.name = "b"}}}}, .methods = {{}}})}},
  };
}

}  // namespace assay::fuzz
