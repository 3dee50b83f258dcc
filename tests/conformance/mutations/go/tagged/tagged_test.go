package tagged

import (
	"testing"
)

func TestTagged(t *testing.T) {
	if got := limit; got != "10" {
		t.Fatal(got)
	}
}
