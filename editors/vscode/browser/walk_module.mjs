// A Go module that a test can change at will.
import { once } from "node:events";
import fs from "node:fs";
import path from "node:path";

const MOST_TESTS = 4;
const BODIES = { good: "return true", broken: "return false", crashing: 'panic("crashed")' };

export class Module {
  /** Each has the names of itself and its rows, and the state of the code that it calls. */
  tests = [];
  #count = 0;

  constructor(place, name) {
    this.name = name;
    this.folder = path.join(place, `${name}-folder`);
    /** While it exists, the tests leave a sign in it and wait. */
    this.hold = path.join(place, `.hold-${name}`);
    fs.mkdirSync(this.folder);
    fs.writeFileSync(path.join(this.folder, "go.mod"), `module ${name}\n\ngo 1.22\n`);
    this.add(0, true);
    this.add(1, false);
    this.save();
  }

  add(index, hasRows) {
    if (this.tests.length === MOST_TESTS) this.tests.pop();
    const rows = hasRows ? [this.#newName("row"), this.#newName("row")] : [];
    const test = {
      code: this.#newName("Code"),
      state: "good",
      names: [this.#newName("Test"), ...rows],
    };
    this.tests.splice(index, 0, test);
  }

  rename(test) {
    test.names[0] = this.#newName("Test");
  }

  delete(test) {
    this.tests.splice(this.tests.indexOf(test), 1);
    if (this.tests.length === 0) this.add(0, false);
  }

  save() {
    const code = this.tests.map(({ code, state }) => `func ${code}() bool { ${BODIES[state]} }\n`);
    this.#write(`${this.name}.go`, `package p\n\n${code.join("")}`);
    this.#write(
      `${this.name}_test.go`,
      `package p\n\nimport "testing"\n\n${this.tests.map(sourceOf).join("")}`,
    );
    this.#write(
      "hold_test.go",
      `package p
      import ("os"; "time")
      func hold() { for os.WriteFile(${JSON.stringify(`${this.hold}/sign`)}, nil, 0o644) == nil { time.Sleep(time.Second / 10) } }`,
    );
  }

  /** Calls `then` while a test of the run that `start` starts is waiting. */
  async whileHeld(start, then) {
    fs.mkdirSync(this.hold);
    const watcher = fs.watch(this.hold);
    await Promise.all([once(watcher, "change"), start()]);
    watcher.close();
    await then();
    fs.rmSync(this.hold, { recursive: true, maxRetries: 5 });
  }

  #newName(prefix) {
    return `${prefix}${this.name === "one" ? "A" : "B"}${++this.#count}`;
  }

  /** By a rename, so that nothing sees half of it. */
  #write(name, text) {
    const file = path.join(this.folder, name);
    if (fs.existsSync(file) && fs.readFileSync(file, "utf8") === text) return;
    fs.writeFileSync(`${this.folder}.draft`, text);
    fs.renameSync(`${this.folder}.draft`, file);
  }
}

function sourceOf({ code, names: [name, first, second] }) {
  const check = `if !${code}() { t.Error("${code} is wrong") }`;
  const rows = [
    `t.Run("${first}", func(t *testing.T) {})`,
    `t.Run("${second}", func(t *testing.T) {`,
    `\t${check}`,
    "})",
  ];
  return `func ${name}(t *testing.T) {\n\t${["hold()", ...(first ? rows : [check])].join("\n\t")}\n}\n`;
}
