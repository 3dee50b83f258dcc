package main

import (
	"bufio"
	"bytes"
	"encoding/json"
	"fmt"
	"io"
	"os"
	"os/exec"
	"path/filepath"
	"strings"
)

type object = map[string]any

// A server is `assay serve`. Its replies are read whole but not parsed, which is an editor's work.
type server struct {
	process *exec.Cmd
	input   io.WriteCloser
	output  *bufio.Reader
	asked   int
}

func (w workplace) serve() *server {
	process := exec.Command(w.assay, "serve")
	process.Dir = w.folder
	s := &server{process: process, input: must(process.StdinPipe())}
	s.output = bufio.NewReaderSize(must(process.StdoutPipe()), 1<<20)
	check(process.Start())
	s.request("initialize", object{})
	return s
}

func (s *server) send(message object) {
	body := must(json.Marshal(message))
	must(fmt.Fprintf(s.input, "Content-Length: %d\r\n\r\n%s", len(body), body))
}

func (s *server) notify(method string, params object) {
	s.send(object{"method": method, "params": params})
}

func (s *server) receive() []byte {
	var size int
	must(fmt.Sscanf(must(s.output.ReadString('\n')), "Content-Length: %d", &size))
	must(s.output.ReadString('\n'))
	body := make([]byte, size)
	must(io.ReadFull(s.output, body))
	return body
}

// request gives the reply, and the notifications that came before it.
func (s *server) request(method string, params object) (reply, before []byte) {
	s.asked++
	s.send(object{"id": s.asked, "method": method, "params": params})
	for {
		if reply = s.receive(); bytes.HasPrefix(reply, fmt.Appendf(nil, `{"id":%d,`, s.asked)) {
			return reply, before
		}
		before = append(before, reply...)
	}
}

func (s *server) end() {
	s.request("shutdown", nil)
	check(s.input.Close())
	must(io.Copy(io.Discard, s.output))
	check(s.process.Wait())
}

// typing edits the middle test of 500, each of four lines. Keystrokes take turns to change its
// name and to add a line, which moves every later test.
func typing(file, head, test, tail string) func(workplace) (assay, peer side) {
	return func(w workplace) (assay, peer side) {
		w.write("go.mod", "module m\n\ngo 1.22\n")
		w.write("package.json", `{"devDependencies":{"mocha":"*"}}`)
		source := head
		for index := range 500 {
			source += fmt.Sprintf(test, index)
		}
		source += tail
		w.write(file, source)
		at := strings.Index(source, "250")
		line, column := strings.Count(source[:at], "\n"), at-strings.LastIndex(source[:at], "\n")-1

		document := object{"uri": "file://" + filepath.Join(w.folder, file)}
		opening := object{"textDocument": object{"uri": document["uri"], "text": source}}
		lenses := func(s *server) []byte {
			reply, _ := s.request("textDocument/codeLens", object{"textDocument": document})
			return reply
		}
		edited, reopened := w.serve(), w.serve()
		// The tree's differences follow each reply, and must not run into the next sample.
		settle := func() {
			edited.request("assay/follow", object{"projects": []string{"none"}})
			reopened.request("assay/follow", object{"projects": []string{"none"}})
		}
		edited.notify("textDocument/didOpen", opening)
		keystrokes := 0
		assay = side{proof: "x250", before: settle, end: func() { edited.end(); reopened.end() }}
		assay.work = func() []byte {
			position, text := object{"line": line, "character": column}, "x"
			if keystrokes++; keystrokes%2 == 0 {
				position, text = object{"line": line + 1, "character": 0}, "\n"
			}
			change := object{"range": object{"start": position, "end": position}, "text": text}
			edited.notify("textDocument/didChange", object{"textDocument": document, "contentChanges": []object{change}})
			return lenses(edited)
		}
		peer = side{proof: "499", before: func() {
			reopened.notify("textDocument/didClose", object{"textDocument": document})
			settle()
		}}
		peer.work = func() []byte {
			reopened.notify("textDocument/didOpen", opening)
			return lenses(reopened)
		}
		return assay, peer
	}
}

var typingGo = typing("m_test.go", "package m\nimport \"testing\"\n", `func TestSum%d(t *testing.T) {
	got, want := sum([]int{1, 2, 3}), 6
	t.Run("adds", func(t *testing.T) { if got != want { t.Errorf("got %%d, want %%d", got, want) } })
}
`, "")

var typingTypeScript = typing("m.test.ts", "describe('sum', () => {\n", `  it('adds %d', async () => {
    const got: number = await sum([1, 2, 3], { exact: true });
    assert.strictEqual(got, 6, 'the sum of the first three');
  });
`, "});\n")

func (w workplace) writeSubtests(count int) {
	w.write("go.mod", "module m\n\ngo 1.22\n")
	w.write("m_test.go", fmt.Sprintf(`package m
import ("fmt"; "testing")
func Test1(t *testing.T) { for i := range %d { t.Run(fmt.Sprint("row ", i), func(*testing.T) {}) } }
`, count))
}

// subtests runs them from the Testing view of a real editor, and until that shows the run as ended.
func subtests(w workplace) (assay, peer side) {
	w.writeSubtests(16000)
	peer = w.assayIn(w.folder, "16000 passed", "run")
	editor := exec.Command("node", "../editors/vscode/browser/run_all.mjs", w.folder)
	editor.Stderr = os.Stderr
	requests, answers := must(editor.StdinPipe()), bufio.NewReader(must(editor.StdoutPipe()))
	check(editor.Start())
	ask := func(line string) []byte {
		must(io.WriteString(requests, line+"\n"))
		return must(answers.ReadBytes('\n'))
	}
	// Each sample of the terminal's is a run that the editor would show.
	peer.variables = []string{"ASSAY_STATE_DIR=" + filepath.Join(w.folder, ".terminal")}
	peer.before = func() { ask("rest") }
	stall := func() string {
		return "the page's longest stall was " + timeText(lastNumber(`([\d.]+)`, ask("stall"))/1000)
	}
	return side{proof: "16000", before: peer.before, note: stall, work: func() []byte { return ask("run") }, end: func() {
		check(requests.Close())
		check(editor.Wait())
	}}, peer
}
