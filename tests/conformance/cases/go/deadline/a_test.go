package m

import (
	"os"
	"testing"
	"time"
)

func TestDeadline(t *testing.T) {
	limit, _ := time.ParseDuration(os.Getenv("LIMIT"))
	deadline, _ := t.Deadline()
	if left := time.Until(deadline); left > limit || left < limit-time.Minute {
		t.Fatal(left)
	}
}
