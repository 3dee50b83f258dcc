package m

import (
	"os"
	"testing"
)

var runs int

func TestPlain(t *testing.T) {}

func TestRows(t *testing.T) {
	t.Run("a", func(t *testing.T) { t.Fail() })
	t.Run("b", func(t *testing.T) {})
}

func TestSecondTime(t *testing.T) {
	if runs++; runs == 2 {
		t.Fail()
	}
}

func TestWaits(t *testing.T) {
	if os.Getenv("WAIT") != "" {
		select {}
	}
}
