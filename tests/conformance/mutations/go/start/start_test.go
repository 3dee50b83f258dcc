package start

import (
	"cmp"
	"example.com/shop/files"
	"os"
	"testing"
)

var start, mode = files.Read("../shared/start.txt"), os.Getenv("SHOP_MODE")

func TestStart(t *testing.T) {
	if got := start; got != "10" {
		t.Fatal(got)
	}
}

func TestMode(t *testing.T) {
	if got := cmp.Or(mode, "10"); got != "10" {
		t.Fatal(got)
	}
}
