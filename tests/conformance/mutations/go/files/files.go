package files

import "os"

func Read(name string) string {
	text, _ := os.ReadFile(name)
	return string(text)
}
