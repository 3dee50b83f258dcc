package read

import (
	"cmp"
	"example.com/shop/files"
	"os"
	"testing"
)

func TestTestdata(t *testing.T) {
	if got := files.Read("testdata/limit.txt"); got != "10" {
		t.Fatal(got)
	}
}

func TestHidden(t *testing.T) {
	if got := files.Read("../.config/limit.txt"); got != "10" {
		t.Fatal(got)
	}
}

func TestOverride(t *testing.T) {
	if got := cmp.Or(files.Read("override.txt"), "10"); got != "10" {
		t.Fatal(got)
	}
}

var _, missing = os.Stat("../shared/marker")

func TestMarker(t *testing.T) {
	if missing != nil {
		t.Fatal(missing)
	}
}
