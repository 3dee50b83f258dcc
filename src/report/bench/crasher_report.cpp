#include "report/bench/crasher_report.hpp"

#include "base/text/unicode.hpp"

namespace assay {
namespace {

std::string input_text(const Crasher& crasher) {
  return join(crasher.input.value_or(Strings()), ", ");
}

std::string labelled_line(std::string_view label, std::string_view text) {
  return text.empty() ? ""
                      : fmt::format("  {:7} {}\n", label,
                                    replace_all(printable_block(trim(text)), "\n", "\n          "));
}

JsonObject start_crasher_line(std::string_view type, const Crasher& crasher) {
  return JsonObject()
      .text("type", type)
      .text("id", crasher.id())
      .text("target", crasher.target->id)
      .texts("path", crasher.target->path())
      .text("corpusFile", crasher.file)
      .text_or_null("input", input_text(crasher));
}

Location place_of_failure(const Crasher& crasher) {
  return crasher.replay && crasher.state() == Crasher::State::failing ? crasher.replay->location
                                                                      : Location();
}

}  // namespace

std::string crasher_as_text(const Crasher& crasher, const Style& style) {
  constexpr std::array k_headings{"still fails", "no longer fails", "could not be replayed",
                                  "is malformed"};
  const Crasher::State state = crasher.state();
  const bool fails = state == Crasher::State::failing;
  return fmt::format("{} {}{}\n", style.paint(Colour::bold, title_of(*crasher.target)),
                     style.paint(state == Crasher::State::fixed ? Colour::green : Colour::red,
                                 k_headings.at(static_cast<std::size_t>(state))),
                     crasher.is_pending ? "" : " (committed)") +
         labelled_line("file:", style.place({crasher.file})) +
         labelled_line("input:", input_text(crasher)) + labelled_line("cause:", crasher.cause()) +
         labelled_line("at:", style.place(place_of_failure(crasher))) +
         labelled_line("debug:", fails ? style.command_line("debug", crasher.id()) : "");
}

std::string promotion_as_text(const Promotion& promotion, const Style& style) {
  const auto& [crasher, place] = promotion;
  if (!place) {
    return fmt::format("{} is not promoted: {}", style.place({crasher.file}),
                       place.error().message);
  }
  return fmt::format("promoted {}\n", style.place({crasher.file})) +
         labelled_line("input:", input_text(crasher)) + labelled_line("seed:", style.place(*place));
}

JsonObject crasher_as_json(const Crasher& crasher) {
  const Location place = place_of_failure(crasher);
  return start_crasher_line("crasher", crasher)
      .flag("pending", crasher.is_pending)
      .text("status", name_of(crasher.state()))
      .text_or_null("cause", crasher.cause())
      .text_or_null("file", place.file)
      .number_or_null("line", place.line);
}

JsonObject promotion_as_json(const Promotion& promotion) {
  const auto& [crasher, place] = promotion;
  const Location seed = place.value_or(Location());
  return start_crasher_line("promotion", crasher)
      .text_or_null("file", seed.file)
      .number_or_null("line", seed.line)
      .text_or_null("error", place ? "" : place.error().message);
}

}  // namespace assay
