package main

import (
	"bufio"
	"bytes"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
)

const exampleExtension = "../examples/bible-extension"

// With extra certificates to read, Node takes far longer to do nothing.
func smoking(w workplace) (assay, peer side) {
	return w.assayIn(exampleExtension, " passed, 0 failed", "smoke"),
		side{arguments: []string{"node", "-e", "0"}, variables: []string{"NODE_EXTRA_CA_CERTS="}}
}

func reloading(w workplace) (assay, peer side) {
	check(os.CopyFS(filepath.Join(w.folder, "ui"), os.DirFS(exampleExtension+"/ui")))
	w.write("extension.json", string(must(os.ReadFile(exampleExtension+"/extension.json"))))
	bundle := string(must(os.ReadFile(exampleExtension + "/main.js")))
	w.write("main.js", bundle)

	process := exec.Command(w.assay, "dev", "--log", os.DevNull, w.folder)
	orders := must(process.StdinPipe())
	output := bufio.NewReader(must(process.StdoutPipe()))
	check(process.Start())
	await := func(text string) (printed []byte) {
		for !bytes.Contains(printed, []byte(text)) {
			printed = append(printed, must(output.ReadBytes('\n'))...)
		}
		return printed
	}
	builds := 0
	assay.before = func() { await(" passed, 0 failed") }
	assay.work = func() []byte {
		builds++
		w.write("main.js", fmt.Sprintf("%s\nconsole.log('build', %d);\n", bundle, builds))
		return await("pass lifecycle:activate")
	}
	assay.proof = "] build "
	assay.end = func() {
		must(io.WriteString(orders, "quit\n"))
		must(io.Copy(io.Discard, output))
		check(process.Wait())
	}
	return assay, peer
}
