#include "store/database.hpp"
#include "store/store.hpp"

namespace assay {

void Store::note_flip(std::string id) {
  write([id = std::move(id)](Database& database) {
    database.execute(
        "UPDATE history SET flipped = 1 WHERE (node, run) = "
        "(SELECT node, max(run) FROM history JOIN nodes ON node = number WHERE id = ?)",
        id);
  });
}

std::vector<FlakyRecord> Store::flaky_tests() {
  std::vector<FlakyRecord> tests;
  const auto take = [&](Database::Row& row) {
    tests.push_back({.id = row.text(),
                     .rate = {row.number<std::size_t>(), row.number<std::size_t>()},
                     .time = WallTime(row.number<Duration>())});
  };
  read([&](Database& database) {
    database.query(
        "WITH signs AS ("
        "  SELECT node, time FROM history WHERE flaky OR flipped"
        "  UNION ALL"
        "  SELECT node, max(time) FROM history WHERE inputs != 0 GROUP BY node, inputs"
        "  HAVING max(imported) AND max(verdict = 'passed') AND max(verdict = 'failed')) "
        "SELECT id,"
        "  (SELECT count(*) FROM history WHERE node = number AND verdict != 'skipped'),"
        "  (SELECT count(*) FROM history WHERE node = number"
        "   AND (flaky OR verdict IN ('failed', 'errored'))),"
        "  max(time) "
        "FROM signs JOIN nodes ON node = number GROUP BY number ORDER BY id",
        take);
  });
  return tests;
}

}  // namespace assay
