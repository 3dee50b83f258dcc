package user

import (
	"example.com/lib"
	"example.com/shop/files"
	"testing"
)

func TestSibling(t *testing.T) {
	if got := lib.Limit; got != "10" {
		t.Fatal(got)
	}
}

func TestSiblingData(t *testing.T) {
	if got := files.Read(lib.File); got != "10" {
		t.Fatal(got)
	}
}
