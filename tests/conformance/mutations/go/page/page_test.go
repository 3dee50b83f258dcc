package page

import (
	"embed"
	"strings"
	"testing"
	"text/template"
)

//go:embed parts
var parts embed.FS

func render(page *template.Template, _ error) string {
	var text strings.Builder
	_ = page.Execute(&text, nil)
	return text.String()
}

func TestPage(t *testing.T) {
	if got := render(template.ParseGlob("*.html")); got != "10" {
		t.Fatal(got)
	}
}

func TestEmbedded(t *testing.T) {
	if got := render(template.ParseFS(parts, "parts/*")); got != "10" {
		t.Fatal(got)
	}
}
