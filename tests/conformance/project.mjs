// A case's project, copied to where it can be changed.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import fs from "node:fs";
import { homedir, tmpdir } from "node:os";
import { dirname, join, relative, resolve } from "node:path";
import { fileURLToPath } from "node:url";
import { CASE_FILE } from "./case_file.mjs";

const checkout = resolve(dirname(fileURLToPath(import.meta.url)), "../..");
export const ASSAY = process.env.ASSAY_BINARY ?? join(checkout, "build/assay");

/** Whatever would make a case depend on where it runs. */
const INHERITED = /^(CI|GITHUB_\w+|ASSAY_\w+|GOFLAGS|GOWORK|NODE_TEST_CONTEXT|GIT_\w+|npm_\w+)$/;

function environmentIn(top) {
  const caches = process.env.XDG_CACHE_HOME ?? join(homedir(), ".cache");
  return {
    // Compilers' caches are shared with other cases, and assay's is not.
    GOCACHE: join(caches, "go-build"),
    ...Object.fromEntries(Object.entries(process.env).filter(([name]) => !INHERITED.test(name))),
    XDG_CACHE_HOME: join(top, "cache"),
    XDG_CONFIG_HOME: join(top, "config"),
    GIT_CONFIG_GLOBAL: "/dev/null",
    GOPROXY: "off",
    GOTOOLCHAIN: "local",
    DOTNET_NOLOGO: "1",
    DOTNET_CLI_TELEMETRY_OPTOUT: "1",
    NO_COLOR: "1",
    npm_config_update_notifier: "false",
  };
}

export class Project {
  /** It holds the project, and whatever a case puts outside that. */
  top = fs.realpathSync(fs.mkdtempSync(join(tmpdir(), "assay cäse ")));
  root = join(this.top, "project");
  #environment;

  constructor({ folder, env, packages }) {
    const filter = (file) => file !== join(folder, CASE_FILE);
    fs.cpSync(folder, this.root, { recursive: true, filter });
    this.#environment = { ...environmentIn(this.top), ...env };
    if (this.filesIn(".").some((file) => file.endsWith("package.json")))
      this.#linkPackages(packages);
  }

  /** Every case shares the checkout's npm packages, so none installs anything. */
  #linkPackages(set) {
    const installed = join(checkout, set ? `tests/versions/${set}` : "", "node_modules");
    fs.mkdirSync(this.path("node_modules"));
    for (const name of fs.readdirSync(installed).filter((each) => !each.startsWith(".vite"))) {
      fs.symlinkSync(join(installed, name), this.path(`node_modules/${name}`));
    }
  }

  path(file) {
    return resolve(this.root, file);
  }

  /** The file itself, or all that are below a folder. */
  filesIn(path) {
    if (!fs.lstatSync(this.path(path)).isDirectory()) return [path];
    return fs
      .readdirSync(this.path(path))
      .flatMap((name) => this.filesIn(relative(this.root, join(this.path(path), name))));
  }

  /** Byte for byte. Of a link, where it leads. */
  read(file, encoding = "latin1") {
    const path = this.path(file);
    return fs.lstatSync(path).isSymbolicLink()
      ? `-> ${fs.readlinkSync(path)}`
      : fs.readFileSync(path, encoding);
  }

  /** `text` is both of its streams. */
  run([program, ...words], step = {}) {
    const own = Object.entries(step.env ?? {}).map(([name, value]) => [
      name,
      String(value).replaceAll("{project}", this.root),
    ]);
    const child = spawnSync(program, words, {
      cwd: this.path(step.in ?? "."),
      env: { ...this.#environment, ...Object.fromEntries(own) },
      encoding: "utf8",
      timeout: 600_000,
      maxBuffer: 256 * 1024 * 1024,
    });
    if (child.error) throw child.error;
    return {
      exit: child.status,
      output: child.stdout,
      text: child.stdout + child.stderr,
    };
  }

  succeed(words, step) {
    const { exit, text } = this.run(words, step);
    assert.equal(exit, 0, `${words.join(" ")} failed:\n${text}`);
  }

  /** Carries out a step that only prepares. */
  change(step) {
    if (step.kind === "exec") {
      this.succeed(step.words, step);
    } else if (step.kind === "write") {
      for (const [file, text] of Object.entries(step.write)) {
        fs.mkdirSync(dirname(this.path(file)), { recursive: true });
        fs.writeFileSync(this.path(file), text);
      }
    } else if (step.kind === "edit") {
      const { file, from, to } = step.edit;
      const text = this.read(file, "utf8");
      assert(text.includes(from), `${file} does not hold ${from}`);
      fs.writeFileSync(
        this.path(file),
        text.replace(from, () => to),
      );
    } else {
      const author = ["-c", "user.name=test", "-c", "user.email=test@example.com"];
      this.succeed(["git", "init", "--quiet", "--initial-branch", "main"]);
      this.succeed(["git", "add", "--all"]);
      this.succeed(["git", ...author, "commit", "--quiet", "--message", step.commit]);
    }
  }

  remove() {
    fs.rmSync(this.top, { recursive: true, force: true });
  }
}
