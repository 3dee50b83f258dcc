#include "base/text/json.hpp"
#include "base/text/json_object.hpp"
#include "store/database.hpp"
#include "store/store.hpp"

namespace assay {

Trends Store::trends(const std::string& project, const Platform& platform) {
  Trends trends;
  const auto take = [&](Database::Row& row) {
    std::vector<PastMeasurement>& trend = trends[row.text()];
    trend.push_back({.time = WallTime(row.number<Duration>()),
                     .inputs = row.number<Hash>(),
                     .samples = samples_in(Json::parse(row.text()).value_or(Json()))});
    if (const Json delta = Json::parse(row.text()).value_or(Json()); delta.is_object()) {
      trend.back().delta = Delta::from(delta);
    }
  };
  read([&](Database& database) {
    database.query(
        "SELECT id, time, inputs, samples, delta FROM measurements "
        "WHERE project = ? AND platform = ? ORDER BY number",
        take, project, platform.name());
  });
  return trends;
}

void Store::put_measurement(const std::string& project, const std::string& id,
                            const Measurement& measurement, Hash inputs) {
  revise(
      project,
      [project, id, inputs, time = WallClock::now(), platform = measurement.platform.name(),
       samples = samples_as_json(measurement.samples),
       delta = measurement.delta ? measurement.delta->json().json() : "null"](Database& database) {
        database.execute("INSERT INTO measurements VALUES (NULL, ?, ?, ?, ?, ?, ?, ?)", project,
                         platform, id, time.time_since_epoch().count(), inputs, samples, delta);
        database.execute(
            "DELETE FROM measurements WHERE number IN (SELECT number FROM measurements "
            "WHERE project = ? AND platform = ? AND id = ? ORDER BY number DESC LIMIT -1 OFFSET ?)",
            project, platform, id, k_trend_length);
      });
}

}  // namespace assay
