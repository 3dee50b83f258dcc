package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"net/url"
	"os"
	"os/exec"
	"path/filepath"
	"regexp"
	"strings"
	"syscall"
)

const hostTest = "changes only the selection"

// bareTests is the least that can run that test in a host, and say how it went.
const bareTests = `exports.run = () => new Promise((resolve) => {
  const mocha = new (require("mocha"))({ ui: "tdd", timeout: 60000, fgrep: "` + hostTest + `" });
  const runner = mocha.addFile(__dirname + "/out/test/extension.test.js").run(() => {
    require("fs").writeSync(1, "verdict: " + runner.stats.passes + " passed\n");
    resolve();
  });
});`

// extension puts the example there, compiled and with no compile step, since both sides would
// spend the same time on that.
func (w workplace) extension() {
	check(os.CopyFS(w.folder, os.DirFS("../examples/vscode-extension")))
	check(os.Symlink(must(filepath.Abs("../node_modules")), filepath.Join(w.folder, "node_modules")))
	check(os.Remove(filepath.Join(w.folder, "vitest.config.mts")))
	side{folder: w.folder, arguments: []string{"node_modules/.bin/tsc"}}.sample()
	var manifest map[string]any
	check(json.Unmarshal(must(os.ReadFile(filepath.Join(w.folder, "package.json"))), &manifest))
	delete(manifest, "scripts")
	w.write("package.json", string(must(json.Marshal(manifest))))
	w.write("assay.toml", "[js]\nhost = 'server'\n")
	w.write("bare.js", bareTests)
}

// startGroup gives a function that ends the program with all that it started.
func startGroup(command *exec.Cmd) (end func()) {
	command.SysProcAttr = &syscall.SysProcAttr{Setpgid: true, Pdeathsig: syscall.SIGKILL}
	check(command.Start())
	return func() {
		check(syscall.Kill(-command.Process.Pid, syscall.SIGKILL))
		_ = command.Wait()
	}
}

func awaitLine(lines *bufio.Scanner, pattern string) []string {
	for expression := regexp.MustCompile(pattern); lines.Scan(); {
		if match := expression.FindStringSubmatch(lines.Text()); match != nil {
			return match
		}
	}
	check(fmt.Errorf("the output ended without %q", pattern))
	return nil
}

// bareLaunch starts a server and a browser with new profiles, and ends them at the verdict.
func (w workplace) bareLaunch() side {
	prefix := filepath.Dir(filepath.Dir(must(exec.LookPath("code-server"))))
	return side{proof: "1 passed", work: func() []byte {
		data := must(os.MkdirTemp("", "bare-"))
		defer os.RemoveAll(data)
		token := filepath.Base(data)
		check(os.WriteFile(data+"/token", []byte(token), 0o600))
		server := exec.Command(prefix+"/bin/node", prefix+"/share/code-server/lib/vscode/out/server-main.js",
			"--host", "127.0.0.1", "--port", "0", "--connection-token-file", data+"/token",
			"--telemetry-level", "off", "--server-data-dir", data, "--user-data-dir", data+"/data",
			"--extensions-dir", data+"/exts", "--disable-workspace-trust", "--enable-smoke-test-driver")
		server.Env = append(os.Environ(), "HOME="+data, "TMPDIR="+data, "EXTENSIONS_GALLERY={}")
		log := bufio.NewScanner(must(server.StdoutPipe()))
		defer startGroup(server)()

		address := awaitLine(log, `bound to (127\.0\.0\.1:\d+)`)[1]
		remote := "vscode-remote://" + address + w.folder
		payload := must(json.Marshal([][]string{{"extensionDevelopmentPath", remote},
			{"extensionTestsPath", remote + "/bare.js"}, {"skipWelcome", "true"}, {"skipReleaseNotes", "true"}}))
		browser := exec.Command("chromium", append(strings.Fields(`--headless --no-sandbox --disable-gpu
			--disable-quic --no-first-run --disable-background-networking --disable-component-update
			--disable-sync --no-proxy-server`), "--host-resolver-rules=MAP * ~NOTFOUND, EXCLUDE 127.0.0.1",
			"--user-data-dir="+data+"/browser",
			fmt.Sprintf("http://%s/?tkn=%s&ew=true&payload=%s", address, token, url.QueryEscape(string(payload))))...)
		browser.Env = server.Env
		defer startGroup(browser)()
		return []byte(awaitLine(log, `verdict: .*`)[0])
	}}
}

func coldHost(w workplace) (assay, peer side) {
	w.extension()
	return w.assayIn(w.folder, "1 passed", "run", "--grep", hostTest), w.bareLaunch()
}

// warmOwner runs the one test that a pattern matches, in an engine that stays between samples.
func (w workplace) warmOwner(pattern string) side {
	owner := exec.Command(filepath.Join(filepath.Dir(w.assay), "tests/warm_owner"))
	owner.Dir = w.folder
	requests, answers := must(owner.StdinPipe()), bufio.NewReader(must(owner.StdoutPipe()))
	check(owner.Start())
	ask := func(line string) (output []byte) {
		must(io.WriteString(requests, line+"\n"))
		for !bytes.Contains(output, []byte(`"type":"ready"`)) {
			output = append(output, must(answers.ReadBytes('\n'))...)
		}
		return output
	}
	// The spare host that a run starts must not take the processors from the next sample.
	settle := func() { ask("") }
	assay := side{proof: `"passed":1,"failed":0`, work: func() []byte { return ask(pattern) }, before: settle}
	assay.end = func() {
		check(requests.Close())
		check(owner.Wait())
	}
	return assay
}

func warmHost(w workplace) (assay, peer side) {
	assay, peer = keptHosts(w)
	w.write("assay.toml", "[js]\nhost = 'server'\nreuse_host = true\n")
	return assay, peer
}

func keptHosts(w workplace) (assay, peer side) {
	w.extension()
	assay, peer = w.warmOwner(hostTest), w.bareLaunch()
	peer.before = assay.before
	return assay, peer
}

func spareHost(w workplace) (assay, peer side) {
	assay, peer = keptHosts(w)
	const file = "out/words.js"
	source := string(must(os.ReadFile(filepath.Join(w.folder, file))))
	assay.before = func() {
		peer.before()
		source += "\n"
		w.write(file, source)
	}
	return assay, peer
}
