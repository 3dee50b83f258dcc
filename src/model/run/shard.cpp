#include "model/run/shard.hpp"

#include <array>
#include <set>

#include "base/text/json_object.hpp"

namespace assay {
namespace {

struct SchedulerVariables {
  std::string_view scheduler;
  std::string_view index;
  /// Empty if it does not tell.
  std::string_view count;
  int first_index = 0;
  /// Where the user chooses the indexes: the variables for the first and for their distance.
  std::string_view first;
  std::string_view step;
};

/// A batch job inherits the variables of the pipeline that submits it, so those systems come first.
constexpr std::array k_schedulers{
    SchedulerVariables{.scheduler = "a Slurm array",
                       .index = "SLURM_ARRAY_TASK_ID",
                       .count = "SLURM_ARRAY_TASK_COUNT",
                       .first = "SLURM_ARRAY_TASK_MIN",
                       .step = "SLURM_ARRAY_TASK_STEP"},
    SchedulerVariables{"a Kubernetes Indexed Job", "JOB_COMPLETION_INDEX"},
    SchedulerVariables{"Buildkite", "BUILDKITE_PARALLEL_JOB", "BUILDKITE_PARALLEL_JOB_COUNT"},
    SchedulerVariables{"CircleCI", "CIRCLE_NODE_INDEX", "CIRCLE_NODE_TOTAL"},
    SchedulerVariables{"GitLab", "CI_NODE_INDEX", "CI_NODE_TOTAL", 1}};

Result<Shard> shard_from(const SchedulerVariables& names, const Environment& environment,
                         std::optional<int> given_count) {
  Strings shown;
  const auto number = [&](std::string_view name, int fallback) -> std::int64_t {
    const std::string text = value_of(environment, name);
    if (text.empty()) {
      return fallback;
    }
    shown.push_back(fmt::format("{}={}", name, text));
    return parse_int(trim(text)).value_or(-1);
  };
  const std::int64_t index = number(names.index, -1);
  const auto count = static_cast<int>(number(names.count, given_count.value_or(0)));
  const std::int64_t distance = index - number(names.first, names.first_index);
  const std::int64_t step = number(names.step, 1);
  if (count == 0) {
    return fail("{} does not say how many shards there are: write auto/N", names.scheduler);
  }
  if (count < 0) {
    return fail("{} gives {}, which is no count of shards", names.scheduler, shown.at(1));
  }
  if (given_count.value_or(count) != count) {
    return fail("{} has {} shards, not {}", names.scheduler, count, given_count.value_or(0));
  }
  if (index < 0 || distance < 0 || step < 1 || distance % step != 0 || distance / step >= count ||
      count > Shard::k_max_count) {
    return fail("{} gives {}, which is not one of {} evenly numbered shards: write K/N",
                names.scheduler, join(shown, ", "), count);
  }
  return Shard{static_cast<int>(distance / step) + 1, count};
}

Result<Shard> detect_shard(const Environment& environment, std::optional<int> count) {
  Strings variables;
  for (const SchedulerVariables& names : k_schedulers) {
    if (!value_of(environment, names.index).empty()) {
      return shard_from(names, environment, count);
    }
    variables.emplace_back(names.index);
  }
  // GitLab gives no index to a job that is not parallel.
  if (value_of(environment, "CI_NODE_TOTAL") == "1" && count.value_or(1) == 1) {
    return Shard();
  }
  return fail("auto needs a scheduler, and none of {} is set: write K/N", join(variables, ", "));
}

Result<> check_revisions(const std::vector<ShardManifest>& marks) {
  const ShardManifest* witness = nullptr;
  for (const ShardManifest& mark : marks) {
    if (mark.revision.empty()) {
      continue;
    }
    if (witness != nullptr && witness->revision != mark.revision) {
      return fail(
          "shards {} and {} ran different code: give each the same revision, and no edits "
          "of its own to the files that git tracks",
          witness->shard.name(), mark.shard.name());
    }
    witness = &mark;
  }
  return {};
}

}  // namespace

Result<Shard> parse_shard(std::string_view text, const Environment& environment) {
  const auto parts = split(text, '/');
  const bool is_auto = lowercase(parts.front()) == "auto";
  if (is_auto && parts.size() == 1) {
    return detect_shard(environment, std::nullopt);
  }
  const Shard shard{is_auto ? 1 : parse_int(parts.front()).value_or(0),
                    parts.size() == 2 ? parse_int(parts.back()).value_or(0) : 0};
  if (!shard.is_valid()) {
    return fail("'{}' is no shard: write K/N, with K from 1 to N and N at most {}, or auto", text,
                Shard::k_max_count);
  }
  return is_auto ? detect_shard(environment, shard.count) : shard;
}

std::string ShardManifest::json() const {
  JsonArray digests;
  for (const auto& [project, digest] : split) {
    digests.add(JsonObject().text_or_null("project", project).text("digest", digest));
  }
  return JsonObject()
      .number("index", shard.index)
      .number("count", shard.count)
      .flag("complete", is_complete)
      .flag("matched", is_matched)
      .text_or_null("revision", revision)
      .raw("split", digests.json())
      .json();
}

Result<ShardManifest> ShardManifest::read(const Json& json) {
  ShardManifest mark{.shard = {json["index"].integer(), json["count"].integer()},
                     .revision = json["revision"].text(),
                     .is_complete = json["complete"].is_true(),
                     .is_matched = json["matched"].is_true()};
  for (const Json& each : json["split"].items()) {
    mark.split[each["project"].text()] = each["digest"].text();
  }
  if (!mark.shard.is_valid()) {
    return fail("{} is no shard", mark.shard.name());
  }
  return mark;
}

Result<> check_shards(const std::vector<ShardManifest>& marks, bool needs_all) {
  std::set<int> present;
  std::map<std::string_view, const ShardManifest*> witnesses;
  for (const ShardManifest& mark : marks) {
    const Shard& first = marks.front().shard;
    if (mark.shard.count != first.count) {
      return fail("shards {} and {} are not of one split", first.name(), mark.shard.name());
    }
    if (!present.insert(mark.shard.index).second) {
      return fail("shard {} is given twice: keep one of its reports", mark.shard.name());
    }
    for (const auto& [project, digest] : mark.split) {
      const ShardManifest& other = *witnesses.try_emplace(project, &mark).first->second;
      if (other.split.at(project) != digest) {
        return fail("shards {} and {} were split differently, so some tests may not have run: {}",
                    other.shard.name(), mark.shard.name(),
                    project.empty() ? "give each the same revision, selection and timings"
                                    : "their runners listed different tests in " + project);
      }
    }
  }
  constexpr std::size_t k_most_named = 20;
  const int count = marks.empty() || !needs_all ? 0 : marks.front().shard.count;
  Strings missing;
  for (int index = 1; index <= count && missing.size() <= k_most_named; ++index) {
    if (!present.contains(index)) {
      missing.push_back(missing.size() < k_most_named ? Shard{index, count}.name() : "...");
    }
  }
  if (!missing.empty()) {
    return fail("{} missing: {}. Give every shard's report, or take these alone with --partial",
                missing.size() == 1 ? "a shard is" : "shards are", join(missing, ", "));
  }
  return check_revisions(marks);
}

}  // namespace assay
