import assert from "node:assert/strict";
import { randomUUID } from "node:crypto";
import fs from "node:fs";
import path from "node:path";
import * as vscode from "vscode";
import type { Explorer } from "../explorer";
import type { Folder } from "../folder";
import { type Mode, MODES } from "../protocol";
import { isOffered } from "../tags";

/** Waits for a condition that an event can bring about. */
export function until(event: vscode.Event<unknown>, holds: () => unknown): Promise<void> {
  return new Promise((resolve) => {
    const check = () => {
      if (!holds()) return;
      listener.dispose();
      resolve();
    };
    const listener = event(check);
    check();
  });
}

/** A project of one test's own, in one of the workspace's folders. */
export class Project {
  readonly name = randomUUID().slice(0, 8);

  private constructor(
    readonly explorer: Explorer,
    readonly folder: Folder,
  ) {}

  static async in(index: number, files: Record<string, string>): Promise<Project> {
    const explorer = await vscode.extensions.getExtension<Explorer>("assay.assay")?.activate();
    assert.ok(explorer);
    const project = new Project(explorer, [...explorer.folders.values()][index]);
    for (const [file, text] of Object.entries(files)) project.write(file, text);
    await project.until(() => project.entries().length > 1);
    return project;
  }

  static go(body: string, index = 0, imports = ""): Promise<Project> {
    return Project.in(index, {
      "go.mod": "module m\n\ngo 1.22\n",
      "m_test.go": `package m\nimport ("testing"; ${imports})\n${body}\n`,
    });
  }

  path(file = "."): string {
    return path.join(this.folder.folder.uri.fsPath, this.name, file);
  }

  write(file: string, text: string): void {
    fs.mkdirSync(path.dirname(this.path(file)), { recursive: true });
    fs.writeFileSync(this.path(file), text);
  }

  until(holds: () => unknown): Promise<void> {
    const { onDidRefresh } = this.explorer.results;
    return until(
      (check) => vscode.Disposable.from(this.folder.onDidChange(check), onDidRefresh(check)),
      holds,
    );
  }

  item(label: string): vscode.TestItem {
    const found = this.entries().find(({ item }) => item.label === label);
    assert.ok(found, `no item is labelled ${label}`);
    return found.item;
  }

  /** What the editor has been told of each test in its tree. */
  shown(): Record<string, string> {
    const tests = this.entries().filter(({ node }) => node.kind !== "group");
    return Object.fromEntries(
      tests.map(({ item }) => {
        const shown = this.explorer.results.told.shownOf(item);
        return [item.label, shown ? shown.verdict + (shown.isOutdated ? " (stale)" : "") : "-"];
      }),
    );
  }

  /** The profiles that the explorer offers for an item. */
  offered(label: string): Mode[] {
    return MODES.filter((mode) => isOffered(mode, this.item(label)));
  }

  async remove(): Promise<void> {
    fs.rmSync(this.path(), { recursive: true });
    await this.until(() => this.entries().length === 0);
  }

  /** As the explorer does. */
  async run(mode: Mode, labels: string[], excluded: string[] = []): Promise<void> {
    const profile = this.explorer.profiles[mode];
    const [include, exclude] = [labels, excluded].map((each) =>
      each.map((label) => this.item(label)),
    );
    const request = new vscode.TestRunRequest(include, exclude, profile);
    await profile.runHandler(request, new vscode.CancellationTokenSource().token);
  }

  async lensesAt(file: string, line: number): Promise<vscode.Command[]> {
    const { uri } = await vscode.workspace.openTextDocument(this.path(file));
    const lenses = await vscode.commands.executeCommand<vscode.CodeLens[]>(
      "vscode.executeCodeLensProvider",
      uri,
    );
    return lenses.flatMap(({ command, range }) => (range.start.line === line - 1 && command) || []);
  }

  async clickLens(file: string, title: string, line: number): Promise<void> {
    const found = (await this.lensesAt(file, line)).filter((lens) => lens.title === title);
    assert.equal(found.length, 1);
    const { command, arguments: values = [] } = found[0];
    await vscode.commands.executeCommand(command, ...values);
  }

  private entries() {
    return this.folder.items.all().filter(({ node }) => node.id.split(/[:/]/)[1] === this.name);
  }
}
