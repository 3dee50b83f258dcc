package main

import (
	"bytes"
	"fmt"
	"log"
	"os"
	"os/exec"
	"path/filepath"
	"time"
)

// A side is one of the two commands that a benchmark compares. An empty one does nothing.
type side struct {
	folder    string
	arguments []string
	variables []string
	// work stands in for the command, and gives its output.
	work func() []byte
	// worker gives the process that did that work, if its memory counts.
	worker func() *os.Process
	// end runs after the last sample.
	end func()
	// note runs before that, and says what else was measured.
	note func() string
	// before runs ahead of each sample, outside the timing.
	before func()
	// after does the same behind it.
	after func()
	// proof must be in the output, to show that the work was done.
	proof string
	// fails is whether the command is meant to exit with an error.
	fails bool
	// figure reads from the output the time that is compared, in place of the command's own.
	figure func(output []byte) time.Duration
	// count reads from the output how many runs of a test the work took.
	count func(output []byte) int
	// weighs is whether the command's memory counts.
	weighs bool
}

type benchmark struct {
	name, work, peer string
	samples          int
	target           target
	prepare          func(workplace) (assay, peer side)
}

// Samples holds seconds or bytes, in pairs.
type samples struct {
	ours, theirs []float64
}

type measurement struct {
	time, memory samples
	note         string
	runs         int
}

// peakMemory is zero once the process has ended. The figure from `wait` would not do, as it takes
// in the process's children, and this program as it was before the exec.
func peakMemory(process *os.Process) float64 {
	status, _ := os.ReadFile(fmt.Sprintf("/proc/%d/status", process.Pid))
	if !bytes.Contains(status, []byte("VmHWM")) {
		return 0
	}
	return 1024 * lastNumber(`VmHWM:\s*(\d+)`, status)
}

func (s side) run() (output []byte, memory float64, err error) {
	if s.work != nil {
		if output = s.work(); s.worker != nil {
			memory = peakMemory(s.worker())
		}
		return output, memory, nil
	}
	var printed bytes.Buffer
	command := exec.Command(s.arguments[0], s.arguments[1:]...)
	command.Dir = s.folder
	command.Env = append(command.Environ(), s.variables...)
	command.Stdout, command.Stderr = &printed, &printed
	check(command.Start())
	ended := make(chan error)
	go func() { ended <- command.Wait() }()
	var ticks <-chan time.Time
	if s.weighs {
		ticks = time.Tick(2 * time.Millisecond)
	}
	for {
		select {
		case <-ticks:
			memory = max(memory, peakMemory(command.Process))
		case err = <-ended:
			return printed.Bytes(), memory, err
		}
	}
}

func (s side) sample() (seconds, memory float64) {
	if s.work == nil && s.arguments == nil {
		return 0, 0
	}
	if s.before != nil {
		s.before()
	}
	start := time.Now()
	output, memory, err := s.run()
	elapsed := time.Since(start)
	if s.after != nil {
		s.after()
	}
	if (err != nil) != s.fails || !bytes.Contains(output, []byte(s.proof)) {
		log.Printf("%s", output[max(0, len(output)-8000):])
		who := "the work"
		if s.work == nil {
			who = filepath.Base(s.arguments[0])
		}
		log.Fatalf("%s did not succeed with %q in its output", who, s.proof)
	}
	if s.figure != nil {
		elapsed = s.figure(output)
	}
	return elapsed.Seconds(), memory
}

// measure alternates the two sides, so that drift in the machine's speed affects both alike.
func (b benchmark) measure(assay, peer side) (m measurement) {
	for _, each := range []side{assay, peer} {
		if each.end != nil {
			defer each.end()
		}
	}
	assay.sample()
	peer.sample()
	for range b.samples {
		seconds, memory := assay.sample()
		m.time.ours, m.memory.ours = append(m.time.ours, seconds), append(m.memory.ours, memory)
		seconds, memory = peer.sample()
		m.time.theirs, m.memory.theirs = append(m.time.theirs, seconds), append(m.memory.theirs, memory)
	}
	if assay.count != nil {
		output, _, _ := assay.run()
		m.runs = assay.count(output)
		m.note = fmt.Sprint(m.runs, " runs")
	}
	if assay.note != nil {
		m.note = assay.note()
	}
	return m
}
