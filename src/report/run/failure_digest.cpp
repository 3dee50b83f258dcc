#include "report/run/failure_digest.hpp"

#include <algorithm>
#include <array>

#include "base/fs/paths.hpp"
#include "base/text/excerpt.hpp"
#include "base/text/unicode.hpp"
#include "model/run/repeats.hpp"
#include "model/tree/subtests.hpp"
#include "report/run/diff.hpp"

namespace assay {
namespace {

constexpr std::size_t k_output_limit = std::size_t{32} << 10;
/// Past this much in all, further failures are shown without their output.
constexpr std::size_t k_total_limit = std::size_t{32} << 20;

/// A URI with a relative path would name another file.
std::string replace_outside_uris(std::string_view text, std::string_view from,
                                 std::string_view to) {
  std::string changed;
  for (std::size_t at = 0; (at = text.find(from)) != std::string::npos;) {
    changed.append(text.substr(0, at));
    changed.append(changed.ends_with("://") ? from : to);
    text.remove_prefix(at + from.size());
  }
  return changed.append(text);
}

}  // namespace

std::string_view label_of(const TestResult& result) {
  constexpr std::array k_verdicts{"SKIP", "PASS", "FAIL", "ERROR"};
  constexpr std::array k_reasons{"", "BUILD", "CRASH", "TIMEOUT", "NOT RUN"};
  if (result.reason != Reason::none) {
    return k_reasons.at(static_cast<std::size_t>(result.reason));
  }
  return result.flaky ? "FLAKY" : k_verdicts.at(static_cast<std::size_t>(result.verdict));
}

std::string FailureDigest::with_short_paths(std::string_view text) const {
  std::string shown(text);
  for (const std::string& folder : Strings{m_style.current, "."}) {
    if (const std::string way = m_style.path(folder); m_workspace != "/") {
      const std::string absolute = join_path(m_workspace, folder).append("/");
      const std::string typed = way == "." ? "" : fmt::format("{}/", way);
      shown = replace_outside_uris(shown, absolute, typed);
    }
  }
  return shown;
}

std::string FailureDigest::block(std::string_view text) const {
  const std::string shown = printable_block(with_short_paths(text));
  const auto lines = split_lines(shown);
  std::size_t margin = std::string::npos;
  for (const auto line : lines) {
    margin = std::min(margin, line.find_first_not_of(' '));
  }
  std::string indented;
  for (const auto line : lines) {
    if (margin < line.size()) {
      indented.append("    ").append(line.substr(margin));
    }
    indented += '\n';
  }
  return indented;
}

std::string FailureDigest::diff_block(const Comparison& comparison) const {
  const std::string diff = printable_block(excerpt_of(diff_of(comparison), k_output_limit));
  std::string text;
  for (const auto line : split_lines(diff)) {
    const Colour colour =
        line.starts_with('-') ? Colour::green : (line.starts_with('+') ? Colour::red : Colour::dim);
    text += (line.empty() ? "" : "    " + m_style.paint(colour, line)) + "\n";
  }
  return text;
}

std::string FailureDigest::body_of(const TestResult& result) const {
  std::string body;
  if (!result.location.file.empty()) {
    body += fmt::format("  at {}\n", m_style.place(result.location));
  }
  const std::string output =
      m_size < k_total_limit ? excerpt_of(result.output, k_output_limit) : "";
  // An assertion's message was read from the output, where it stands in its context.
  const bool output_tells =
      result.verdict == Verdict::failed &&
      std::ranges::all_of(split_lines(result.message),
                          [&](std::string_view line) { return contains(output, trim(line)); });
  if (!output_tells) {
    body += block(result.message);
  }
  if (result.comparison) {
    body += "\n" + diff_block(*result.comparison) + "\n";
  }
  // A lone frame is the place given above.
  if (result.stack.size() > 1) {
    for (const auto& [function, location] : result.stack) {
      body += m_style.paint(Colour::dim,
                            fmt::format("    at {}{}{}", printable(function),
                                        function.empty() ? "" : " ", m_style.place(location))) +
              "\n";
    }
  }
  if (!trim(output).empty()) {
    body += output_tells ? "" : m_style.paint(Colour::dim, "  output:") + "\n";
    body += block(std::string_view(output).substr(0, output.find_last_not_of('\n') + 1));
  }
  if (!result.output_file.empty()) {
    body += fmt::format("  all output: {}\n", printable(result.output_file));
  }
  return body;
}

/// The first failure is shown whole, and a later one if it differs from the one before.
std::string FailureDigest::attempts_of(const TestResult& result) const {
  if (result.earlier_failures.empty()) {
    return body_of(result);
  }
  std::string text;
  std::string last_body;
  int number = 0;
  const auto add = [&](const TestResult& attempt) {
    std::string body = body_of(attempt);
    const bool is_repeat = number > 0 && body == last_body;
    text +=
        m_style.paint(Colour::dim, fmt::format("  attempt {}: {}{}", ++number, label_of(attempt),
                                               is_repeat ? ", as before" : "")) +
        "\n" + (is_repeat ? "" : body);
    last_body = std::move(body);
  };
  std::ranges::for_each(result.earlier_failures, add);
  if (is_bad(result.verdict)) {
    add(result);
  }
  return text;
}

std::string FailureDigest::repeats_of(const Repeats& repeats) const {
  std::string text = fmt::format("  it failed in {}", repeats.rate.text());
  if (repeats.at_once > 1) {
    text += fmt::format(", with {} at a time; -j 1 runs them in turn", repeats.at_once);
  }
  text += "\n";
  for (const auto& [count, result, seed] : repeats.failures) {
    const std::string order = seed ? fmt::format(", first with --seed {}", *seed) : "";
    text += m_style.paint(Colour::dim, fmt::format("  {}: {}{}", count_of(count, "time"),
                                                   label_of(result), order)) +
            "\n" + body_of(result);
  }
  return text;
}

std::string FailureDigest::account_of(const Node& node, const TestResult& result) const {
  if (result.cancelled) {
    return block(excerpt_of(result.output, k_output_limit));
  }
  std::string text = result.quarantine.empty()
                         ? ""
                         : fmt::format("  in quarantine: {}\n", printable(result.quarantine));
  text +=
      result.repeats && is_bad(result.verdict) ? repeats_of(*result.repeats) : attempts_of(result);
  if (result.passed_apart) {
    text += fmt::format(
        "  It passed alone, without the tests before it, so its failure may depend on their "
        "order.\n"
        "  {} {}\n",
        m_style.paint(Colour::dim, "find out:"), m_style.command_line("flaky", node.id));
  }
  return text;
}

void FailureDigest::add_stray_output(const Node& group, std::string_view text) {
  if (m_size < k_total_limit) {
    const std::string shown = block(excerpt_of(text, k_output_limit));
    m_size += shown.size();
    m_stray_output +=
        fmt::format("\n{} {}, outside its tests\n{}", m_style.paint(Colour::dim, "--- OUTPUT"),
                    m_style.paint(Colour::bold, title_of(group)), shown);
  }
}

void FailureDigest::add(const Node& node, const TestResult& result) {
  if (!result.cancelled && (result.reason == Reason::build || result.reason == Reason::not_run)) {
    const auto [shared, is_new] =
        m_shared.try_emplace({&node.root(), result.reason, result.message}, m_entries.size());
    if (!is_new) {
      Entry& entry = m_entries[shared->second];
      ++entry.others;
      while (!node.is_within(*entry.scope)) {
        entry.scope = entry.scope->parent;
      }
      return;
    }
  }
  const bool has_rounds = result.repeats && !result.repeats->failures.empty();
  m_entries.push_back({&node, &node, result.cancelled ? "STOPPED" : label_of(result),
                       account_of(node, result),
                       has_rounds ? result.repeats->failures.front().seed : m_style.seed});
  m_size += m_entries.back().body.size();
}

std::string FailureDigest::text() const {
  std::string text;
  for (const auto& [node, scope, label, body, seed, others] : m_entries) {
    text += fmt::format("\n{} {}{}\n{}",
                        m_style.paint(label == "FLAKY" ? Colour::yellow : Colour::red,
                                      fmt::format("--- {}", label)),
                        m_style.paint(Colour::bold, title_of(*node)),
                        others == 0 ? "" : fmt::format(", and {} more", others), body);
    // An imported result may be of a row, or a test, that the tree does not have.
    const Node* known = scope;
    while (known != nullptr && !known->confirmed && known->key.empty() &&
           known->declaration == nullptr) {
      known = known->parent;
    }
    if (known != nullptr) {
      Strings words{"--id", test_to_name(*known).id};
      const Strings order = seed ? Strings{"--seed", std::to_string(*seed)} : Strings();
      append(words, order);
      text +=
          fmt::format("  {} {}\n", m_style.paint(Colour::dim, "rerun:"), m_style.rerun_line(words));
      if (seed) {
        words = m_style.selection.empty() ? Strings{"--id", known->root().id} : m_style.selection;
        append(words, order);
        text +=
            fmt::format("  {} {}\n", m_style.paint(Colour::dim, "with the others, in that order:"),
                        m_style.rerun_line(words));
      }
    }
  }
  return text + m_stray_output;
}

}  // namespace assay
