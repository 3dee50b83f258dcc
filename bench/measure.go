package main

import (
	"bytes"
	"fmt"
	"log"
	"math"
	"os"
	"os/exec"
	"slices"
	"strings"
	"time"
)

// A side is one of the two commands that a benchmark compares. An empty one does nothing.
type side struct {
	folder    string
	arguments []string
	variables []string
	// work stands in for the command, and gives its output.
	work func() []byte
	// end runs after the last sample.
	end func()
	// note runs before that, and says what else was measured.
	note func() string
	// before runs ahead of each sample, outside the timing.
	before func()
	// proof must be in the output, to show that the work was done.
	proof string
	// figure reads from the output the time that is compared, in place of the command's own.
	figure func(output []byte) time.Duration
}

// A target limits assay's time. Each part counts unless it is zero.
type target struct {
	// ratio is the most that it may be over the peer's, after plus is taken off.
	ratio float64
	plus  time.Duration
	// most is for its 95th percentile.
	most time.Duration
	// agrees lets it differ from the peer's by the width of the middle half of the peer's samples.
	agrees bool
}

type benchmark struct {
	name, work, peer string
	samples          int
	target           target
	prepare          func(workplace) (assay, peer side)
}

func (s side) run() ([]byte, error) {
	if s.work != nil {
		return s.work(), nil
	}
	command := exec.Command(s.arguments[0], s.arguments[1:]...)
	command.Dir = s.folder
	command.Env = append(command.Environ(), s.variables...)
	return command.CombinedOutput()
}

func (s side) sample() time.Duration {
	if s.work == nil && s.arguments == nil {
		return 0
	}
	if s.before != nil {
		s.before()
	}
	start := time.Now()
	output, err := s.run()
	elapsed := time.Since(start)
	if err != nil || !bytes.Contains(output, []byte(s.proof)) {
		os.Stderr.Write(output)
		log.Fatalf("%v did not succeed with %q in its output: %v", s.arguments, s.proof, err)
	}
	if s.figure != nil {
		return s.figure(output)
	}
	return elapsed
}

// row alternates the two sides, so that drift in the machine's speed affects both alike.
func (b benchmark) row(assay, peer side) string {
	for _, each := range []side{assay, peer} {
		if each.end != nil {
			defer each.end()
		}
	}
	assay.sample()
	peer.sample()
	var ours, theirs []time.Duration
	var ratios []float64
	for index := range b.samples {
		ours = append(ours, assay.sample())
		theirs = append(theirs, peer.sample())
		ratios = append(ratios, float64(ours[index])/float64(theirs[index]))
	}
	slices.Sort(ours)
	slices.Sort(theirs)
	slices.Sort(ratios)
	middle, quarter := b.samples/2, b.samples/4
	ratio, low, high := ratios[middle], ratios[quarter], ratios[b.samples-1-quarter]

	slowest := ours[b.samples*95/100]
	spent := milliseconds(ours[middle])
	shown := fmt.Sprintf("%.2fx its time (%.2f to %.2f)", ratio, low, high)
	var wanted []string
	met := true
	if limit := b.target.ratio; limit > 0 {
		met = ratio <= limit+float64(b.target.plus)/float64(theirs[middle])
		wanted = append(wanted, fmt.Sprintf("at most %.3gx", limit))
		if b.target.plus > 0 {
			wanted[0] += " plus " + b.target.plus.String()
		}
		if limit < 1 {
			shown = fmt.Sprintf("%.1fx faster (%.1f to %.1f)", 1/ratio, 1/high, 1/low)
			wanted[0] = fmt.Sprintf("%.3gx faster", 1/limit)
		}
	}
	if b.target.most > 0 {
		met = met && slowest <= b.target.most
		spent += fmt.Sprintf(" (p95 %s)", milliseconds(slowest))
		wanted = append(wanted, "p95 within "+b.target.most.String())
	}
	if b.target.agrees {
		spread := float64(theirs[b.samples-1-quarter]-theirs[quarter]) / float64(theirs[middle])
		met = met && math.Abs(ratio-1) <= spread
		wanted = append(wanted, fmt.Sprintf("the same, within its spread of %.1f%%", 100*spread))
	}
	verdict := map[bool]string{true: "yes", false: "**no**"}[met]
	if len(wanted) == 0 {
		wanted, verdict = []string{"none"}, "-"
	}
	if assay.note != nil {
		spent += "; " + assay.note()
	}
	if b.peer == "" {
		return fmt.Sprintf("| %s | none | %s | | | %s | %s |", b.work, spent, strings.Join(wanted, ", "), verdict)
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s | %s |", b.work, b.peer,
		spent, milliseconds(theirs[middle]), shown, strings.Join(wanted, ", "), verdict)
}

func milliseconds(duration time.Duration) string {
	if duration > 0 && duration < 100*time.Microsecond {
		return fmt.Sprintf("%.1f µs", duration.Seconds()*1e6)
	}
	if duration < 10*time.Millisecond {
		return fmt.Sprintf("%.1f ms", duration.Seconds()*1000)
	}
	return fmt.Sprintf("%.0f ms", duration.Seconds()*1000)
}
