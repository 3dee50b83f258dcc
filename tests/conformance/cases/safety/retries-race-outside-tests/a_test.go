package m

import (
	"os"
	"runtime"
	"testing"
)

var hits int

func exists(name string) bool {
	_, err := os.Stat(name)
	return err == nil
}

func TestMain(m *testing.M) {
	if !exists("raced") {
		go func() { hits++; os.Mkdir("raced", 0o700) }()
		for !exists("raced") {
			runtime.Gosched()
		}
		hits++
	}
	os.Exit(m.Run())
}

func TestOnce(t *testing.T) {
	if os.Mkdir("failed", 0o700) == nil {
		t.Fatal("the first time")
	}
}
