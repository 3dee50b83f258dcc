package child

import (
	"os/exec"
	"testing"
)

var printed, _ = exec.Command("cat", "../shared/child.log").Output()

func TestChild(t *testing.T) {
	if got := string(printed); got != "10" {
		t.Fatal(got)
	}
}
