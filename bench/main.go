// Command bench measures assay beside its peers and prints a Markdown table. Run it with
// `./dev bench [NAME...]`. The method is in docs/performance.md.
package main

import (
	"flag"
	"fmt"
	"log"
	"os"
	"runtime"
	"slices"
	"strings"
)

func main() {
	log.SetFlags(0)
	assay := flag.String("assay", "assay", "the binary to measure")
	flag.Parse()
	var names []string
	for _, each := range benchmarks {
		names = append(names, each.name)
	}
	for _, name := range flag.Args() {
		if !slices.Contains(names, name) {
			log.Fatalf("there is no benchmark %q: choose from %s", name, strings.Join(names, ", "))
		}
	}

	fmt.Printf("%s, %d processors\n\n", runtime.Version(), runtime.NumCPU())
	fmt.Println("| Work | Peer | assay | Peer's time | Ratio (middle half) | Target | Met |")
	fmt.Println("|---|---|---|---|---|---|---|")
	for _, each := range benchmarks {
		if flag.NArg() > 0 && !slices.Contains(flag.Args(), each.name) {
			continue
		}
		folder := must(os.MkdirTemp("", "assay-bench-"))
		fmt.Println(each.row(each.prepare(workplace{assay: *assay, folder: folder})))
		check(os.RemoveAll(folder))
	}
}

func check(err error) {
	if err != nil {
		log.Fatal(err)
	}
}

func must[T any](value T, err error) T {
	check(err)
	return value
}
