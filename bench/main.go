// Command bench measures assay beside its peers and prints a Markdown table. Run it with
// `./dev bench [NAME...]`. The method is in docs/performance.md.
package main

import (
	"context"
	"flag"
	"fmt"
	"log"
	"os"
	"os/exec"
	"os/signal"
	"path/filepath"
	"regexp"
	"runtime"
	"slices"
	"strings"
	"syscall"
	"time"
)

// A benchmark that takes longer has hung.
const patience = 20 * time.Minute

func main() {
	log.SetFlags(0)
	assay := flag.String("assay", "assay", "the binary to measure")
	shared := flag.String("within", "", "measure in this process, below this folder, and print only the rows")
	flag.Parse()
	chosen := choose(flag.Args())
	if *shared != "" {
		for _, each := range chosen {
			folder := must(os.MkdirTemp(*shared, ""))
			fmt.Print(each.rows(each.measure(each.prepare(workplace{*assay, folder, *shared}))))
			check(os.RemoveAll(folder))
		}
	} else if failed := printTable(*assay, chosen); len(failed) > 0 {
		log.Fatal("not measured: ", strings.Join(failed, " "))
	}
}

func choose(wanted []string) []benchmark {
	var names []string
	for _, each := range benchmarks {
		names = append(names, each.name)
	}
	for _, name := range wanted {
		if !slices.Contains(names, name) {
			log.Fatalf("there is no benchmark %q: choose from %s", name, strings.Join(names, ", "))
		}
	}
	return slices.DeleteFunc(slices.Clone(benchmarks), func(each benchmark) bool {
		return len(wanted) > 0 && !slices.Contains(wanted, each.name)
	})
}

func printTable(assay string, chosen []benchmark) (failed []string) {
	table, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM)
	defer stop()
	shared := must(os.MkdirTemp("", "assay-bench-"))
	defer os.RemoveAll(shared)
	fmt.Print(machine(), "\n\n", heading)
	for _, each := range chosen {
		rows, err := measureApart(table, assay, shared, each.name)
		if err != nil {
			rows, failed = each.unmeasured(err), append(failed, each.name)
		}
		if table.Err() != nil {
			break
		}
		fmt.Print(rows)
	}
	return failed
}

// measureApart gives a benchmark a process group of its own, so that one that fails or hangs
// neither ends the table nor leaves anything running beside the next.
func measureApart(table context.Context, assay, shared, name string) (string, error) {
	limited, cancel := context.WithTimeout(table, patience)
	defer cancel()
	output := must(os.Create(filepath.Join(shared, "rows")))
	defer output.Close()
	problems := must(os.Create(filepath.Join(shared, "problems")))
	defer problems.Close()
	process := exec.CommandContext(limited, must(os.Executable()), "-assay", assay, "-within", shared, name)
	process.Stdout, process.Stderr = output, problems
	process.SysProcAttr = &syscall.SysProcAttr{Setpgid: true}
	check(process.Start())
	err := process.Wait()
	_ = syscall.Kill(-process.Process.Pid, syscall.SIGKILL)
	if limited.Err() != nil {
		return "", fmt.Errorf("it did not end within %v", patience)
	}
	if err != nil {
		said := strings.TrimSpace(string(must(os.ReadFile(problems.Name()))))
		log.Print(said)
		return "", fmt.Errorf("%s (%w)", said[strings.LastIndexByte(said, '\n')+1:], err)
	}
	return string(must(os.ReadFile(output.Name()))), nil
}

func machine() string {
	processor := runtime.GOARCH
	if model := regexp.MustCompile(`model name\s*: (.*)`).FindSubmatch(must(os.ReadFile("/proc/cpuinfo"))); model != nil {
		processor = string(model[1])
	}
	var tools []string
	for _, command := range []string{"go version", "dotnet --version", "cmake --version", "node --version"} {
		words := strings.Fields(command)
		printed, _ := exec.Command(words[0], words[1:]...).Output()
		if version := regexp.MustCompile(`\d+(\.\d+)+`).Find(printed); version != nil {
			tools = append(tools, fmt.Sprintf("%s %s", words[0], version))
		}
	}
	return fmt.Sprintf("Measured on %d processors (%s), with %s.", runtime.NumCPU(), processor, strings.Join(tools, ", "))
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
