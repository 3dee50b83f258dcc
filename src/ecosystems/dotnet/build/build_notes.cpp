#include "ecosystems/dotnet/build/build_notes.hpp"

#include <algorithm>

#include "model/packing.hpp"

namespace assay::dotnet {

std::vector<BuildReport> BuildNotes::parsed_reports() const {
  std::vector<BuildReport> parsed;
  std::ranges::transform(reports, std::back_inserter(parsed), parse_build_report);
  return parsed;
}

std::string BuildNotes::encode() const {
  Packer out;
  out.texts(reports)
      .texts(properties)
      .number(restored)
      .number(outputs)
      .number(started.time_since_epoch().count())
      .number(ended.time_since_epoch().count())
      .number(basis)
      .number(declarations)
      .number(survey.frame)
      .number(survey.products);
  for (const Hash sources : survey.sources) {
    out.number(sources);
  }
  return out.bytes();
}

BuildNotes BuildNotes::decode(std::string_view bytes) {
  Unpacker in(bytes);
  BuildNotes notes{in.texts(),
                   in.texts(),
                   in.number(),
                   in.number(),
                   WallTime(in.number<Duration>()),
                   WallTime(in.number<Duration>()),
                   in.number(),
                   in.number(),
                   {.frame = in.number(), .products = in.number()}};
  while (!in.at_end()) {
    notes.survey.sources.push_back(in.number());
  }
  return in.ok() ? notes : BuildNotes();
}

}  // namespace assay::dotnet
