package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"slices"
	"time"
)

// A side is one of the two commands that a benchmark compares.
type side struct {
	folder    string
	arguments []string
	variables []string
	// work stands in for the command, and gives its output.
	work func() []byte
	// end runs after the last sample.
	end func()
	// before runs ahead of each sample, outside the timing.
	before func()
	// proof must be in the output, to show that the work was done.
	proof string
}

type benchmark struct {
	name, work, peer string
	samples          int
	// limit is the most that assay's time may be, over the peer's. Zero means no target.
	limit   float64
	prepare func(workplace) (assay, peer side)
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
	return elapsed
}

// row alternates the two sides, so that drift in the machine's speed affects both alike.
func (b benchmark) row(assay, peer side) string {
	if assay.end != nil {
		defer assay.end()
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

	shown := fmt.Sprintf("%.2fx its time (%.2f to %.2f)", ratio, low, high)
	target, met := fmt.Sprintf("at most %gx", b.limit), "yes"
	if b.limit == 0 {
		target, met = "none", "-"
	} else if ratio > b.limit {
		met = "**no**"
	}
	if 0 < b.limit && b.limit < 1 {
		shown = fmt.Sprintf("%.1fx faster (%.1f to %.1f)", 1/ratio, 1/high, 1/low)
		target = fmt.Sprintf("%.3gx faster", 1/b.limit)
	}
	return fmt.Sprintf("| %s | %s | %s | %s | %s | %s | %s |", b.work, b.peer,
		milliseconds(ours[middle]), milliseconds(theirs[middle]), shown, target, met)
}

func milliseconds(duration time.Duration) string {
	return fmt.Sprintf("%.0f ms", duration.Seconds()*1000)
}
