package m

import (
	"fmt"
	"os"
	"testing"
)

func attempt(name string) int {
	marks, _ := os.ReadFile(name)
	os.WriteFile(name, append(marks, '.'), 0o644)
	fmt.Println(name, "printed", len(marks)+1)
	return len(marks) + 1
}

func TestFlaky(t *testing.T) {
	if number := attempt("flaky"); number == 1 {
		t.Error("flaky failed", number)
	}
}

func TestBroken(t *testing.T) { t.Error("broken failed", attempt("broken")) }
