package generated

import (
	"os/exec"
	"testing"
)

var printed, _ = exec.Command("go", "run", "../tools/gen").Output()

func TestGenerated(t *testing.T) {
	if got := string(printed); got != "10" {
		t.Fatal(got)
	}
}
