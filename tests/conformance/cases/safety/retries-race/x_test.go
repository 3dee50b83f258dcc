package x

import (
	"os"
	"runtime"
	"testing"
)

var hits int

// The writer's goroutine and the reader meet through a file, which the detector takes for no order.
var folder string

func await(name string) {
	for _, err := os.Stat(folder + name); err != nil; _, err = os.Stat(folder + name) {
		runtime.Gosched()
	}
}

func TestWriter(t *testing.T) {
	folder, _ = os.MkdirTemp("", "race")
	go func() { hits++; os.Mkdir(folder+"/written", 0o700) }()
}

func TestReader(t *testing.T) {
	if folder != "" {
		await("/written")
		defer os.RemoveAll(folder)
	}
	hits++
}
