package main

import (
	"fmt"
	"os"
)

func main() {
	schema, _ := os.ReadFile("schema.xml")
	limit := 0
	_, _ = fmt.Sscanf(string(schema), "<limit>%d", &limit)
	fmt.Print(limit + 0)
}
