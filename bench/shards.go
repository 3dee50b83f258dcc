package main

import (
	"bytes"
	"encoding/json"
	"fmt"
	"path/filepath"
	"time"
)

// topLevelTimes gives each test function's milliseconds, by its id.
func topLevelTimes(report []byte) map[string]float64 {
	times := map[string]float64{}
	for lines := json.NewDecoder(bytes.NewReader(report)); lines.More(); {
		var line struct {
			ID         string
			Path       []string
			DurationMs float64
		}
		check(lines.Decode(&line))
		if len(line.Path) == 2 {
			times[line.ID] = line.DurationMs
		}
	}
	return times
}

func (s side) outputWith(more ...string) []byte {
	s.arguments = append(s.arguments[:len(s.arguments):len(s.arguments)], more...)
	output, _, err := s.run()
	check(err)
	return output
}

func constant(milliseconds float64) side {
	return side{
		work:   func() []byte { return nil },
		figure: func([]byte) time.Duration { return time.Duration(milliseconds * float64(time.Millisecond)) },
	}
}

// shardBalance splits by one run's times, and adds up those same times for each shard. No split can
// beat an equal share or the longest test. Of several counts of shards, the worst is shown.
func shardBalance(w workplace) (assay, peer side) {
	suite, _ := packages(w)
	report := suite.outputWith("--json")
	w.write("timings.jsonl", string(report))
	times := topLevelTimes(report)
	var total, longest, worst float64
	for _, each := range times {
		total, longest = total+each, max(longest, each)
	}
	for _, count := range []int{2, 3, 4, 8} {
		bound := max(total/float64(count), longest)
		for index := range count {
			var sum float64
			for id := range topLevelTimes(suite.outputWith("--json", "--shard", fmt.Sprint(index+1, "/", count),
				"--timings", filepath.Join(w.folder, "timings.jsonl"))) {
				sum += times[id]
			}
			if sum/bound > worst {
				worst, assay, peer = sum/bound, constant(sum), constant(bound)
			}
		}
	}
	return assay, peer
}
