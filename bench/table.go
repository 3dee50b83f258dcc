package main

import (
	"cmp"
	"fmt"
	"math"
	"slices"
	"strings"
	"time"
)

const heading = "| Name | Work | Peer | assay | The peer | Ratio | Spread | Target | Met |\n|---|---|---|---|---|---|---|---|---|\n"

// A target limits assay's time. Each part counts unless it is zero.
type target struct {
	// ratio is the most that it may be over the peer's, after plus is taken off.
	ratio float64
	plus  time.Duration
	// most is for its 95th percentile.
	most time.Duration
	// agrees lets it differ from the peer's by the width of the middle half of the peer's samples.
	agrees bool
	// runs is the most runs of a test that the work may take.
	runs int
	// memory gets a row of its own.
	memory memoryTarget
}

type memoryTarget struct {
	ratio float64
	// bytes must be more than any sample took.
	bytes float64
}

type summary struct {
	low, median, high, p95, most float64
}

// summarise gives the middle half as low and high.
func summarise(values []float64) summary {
	sorted, count := slices.Sorted(slices.Values(values)), len(values)
	return summary{sorted[count/4], sorted[count/2], sorted[count-1-count/4], sorted[count*95/100], sorted[count-1]}
}

func (s samples) summarise() (ours, theirs, ratio summary) {
	var ratios []float64
	for index := range s.ours {
		ratios = append(ratios, s.ours[index]/s.theirs[index])
	}
	return summarise(s.ours), summarise(s.theirs), summarise(ratios)
}

type row struct {
	name, work, peer, ours, theirs, ratio, spread string
	wanted                                        []string
	isMissed                                      bool
}

func (r *row) require(isMet bool, format string, values ...any) {
	r.wanted = append(r.wanted, fmt.Sprintf(format, values...))
	r.isMissed = r.isMissed || !isMet
}

func (r *row) compare(ratio summary, noun string) {
	r.ratio = fmt.Sprintf("%.2fx its %s", ratio.median, noun)
	r.spread = fmt.Sprintf("%.2f to %.2f", ratio.low, ratio.high)
}

func (r row) String() string {
	verdict := "yes"
	if len(r.wanted) == 0 {
		verdict = "-"
	} else if r.isMissed {
		verdict = "**no**"
	}
	return line(r.name, r.work, r.peer, r.ours, r.theirs, r.ratio, r.spread, cmp.Or(strings.Join(r.wanted, ", "), "none"), verdict)
}

func line(name, work, peer string, rest ...string) string {
	return fmt.Sprintf("| `%s` | %s | %s | %s |\n", name, work, cmp.Or(peer, "none"), strings.Join(rest, " | "))
}

func (b benchmark) unmeasured(why error) string {
	return line(b.name, b.work, b.peer, strings.ReplaceAll(why.Error(), "|", `\|`), "", "", "", "", "**not measured**")
}

func (b benchmark) rows(m measurement) string {
	timed := b.timeRow(m.time)
	if limit := b.target.runs; limit > 0 {
		timed.require(m.runs <= limit, "at most %d runs", limit)
	}
	if m.note != "" {
		timed.ours += "; " + m.note
	}
	if b.target.memory == (memoryTarget{}) {
		return timed.String()
	}
	return timed.String() + b.memoryRow(m.memory).String()
}

func (b benchmark) timeRow(seconds samples) row {
	ours, theirs, ratio := seconds.summarise()
	r := row{name: b.name, work: b.work, peer: b.peer, ours: timeText(ours.median)}
	if b.peer == "" {
		r.spread = timeText(ours.low) + " to " + timeText(ours.high)
	} else {
		r.theirs = timeText(theirs.median)
		r.compare(ratio, "time")
	}
	switch limit, plus := b.target.ratio, b.target.plus; {
	case plus > 0:
		r.require(ratio.median <= limit+plus.Seconds()/theirs.median, "at most %.3gx plus %v", limit, plus)
	case limit >= 1:
		r.require(ratio.median <= limit, "at most %.3gx", limit)
	case limit > 0:
		r.require(ratio.median <= limit, "%.3gx faster", 1/limit)
		r.ratio = fmt.Sprintf("%.1fx faster", 1/ratio.median)
		r.spread = fmt.Sprintf("%.1f to %.1f", 1/ratio.high, 1/ratio.low)
	}
	if most := b.target.most; most > 0 {
		r.require(ours.p95 <= most.Seconds(), "p95 within %s", timeText(most.Seconds()))
		r.ours += fmt.Sprintf(" (p95 %s)", timeText(ours.p95))
	}
	if b.target.agrees {
		spread := (theirs.high - theirs.low) / theirs.median
		r.require(math.Abs(ratio.median-1) <= spread, "the same, within its spread of %.1f%%", 100*spread)
	}
	return r
}

func (b benchmark) memoryRow(bytes samples) row {
	ours, theirs, ratio := bytes.summarise()
	r := row{name: b.name, work: "Its peak memory", peer: b.peer, ours: sizeText(ours.median), theirs: sizeText(theirs.median)}
	r.compare(ratio, "memory")
	if limit := b.target.memory.ratio; limit > 0 {
		r.require(ratio.median <= limit, "at most %.3gx", limit)
	}
	if limit := b.target.memory.bytes; limit > 0 {
		r.require(ours.most < limit, "under %s", sizeText(limit))
	}
	return r
}

func timeText(seconds float64) string {
	if seconds > 0 && seconds < 100e-6 {
		return fmt.Sprintf("%.1f µs", seconds*1e6)
	}
	if seconds < 10e-3 {
		return fmt.Sprintf("%.1f ms", seconds*1000)
	}
	return fmt.Sprintf("%.0f ms", seconds*1000)
}

func sizeText(bytes float64) string { return fmt.Sprintf("%.0f MB", bytes/1e6) }
