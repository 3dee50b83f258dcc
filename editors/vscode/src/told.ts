// What VS Code shows, worked out from what it has been told, since an extension cannot ask.
//
// An item has the state that it has in the newest run that names it or a test below it. The summary
// and the inline messages are those of the newest run alone. No state can be taken back.
import { createHash } from "node:crypto";
import * as vscode from "vscode";
import { lineageOf, type Picture, type Row, worse } from "./picture";
import { isFailure, type Result, type Verdict } from "./protocol";

/** VS Code keeps 128 runs, and forgets the states of older ones. */
const RUNS_KEPT = 100;
const MEMORY_KEY = "itemsWithStates";
const MOST_REMEMBERED = 50_000;

interface Shown {
  result?: Result;
  verdict?: Verdict;
  isOutdated: boolean;
  run: number;
}

/** VS Code moves a message itself while its file is being edited. */
function isAtSamePlace(one: Result, other: Result): boolean {
  const isEdited = ({ isDirty, uri }: vscode.TextDocument) =>
    isDirty && uri.path.endsWith(`/${one.file}`);
  return (
    one.file === other.file &&
    (one.line === other.line || vscode.workspace.textDocuments.some(isEdited))
  );
}

/** Whether they give the same icon, and a message in the same place. */
export function looksAlike(one?: Result, other?: Result): boolean {
  return (
    one?.verdict === other?.verdict &&
    (!one || !other || !isFailure(one.verdict) || isAtSamePlace(one, other))
  );
}

function isSame(one?: Result, other?: Result): boolean {
  return (
    looksAlike(one, other) &&
    one?.durationMs === other?.durationMs &&
    one?.message === other?.message
  );
}

/** VS Code knows an item by its id and those above it. */
function keyOf(parent: vscode.TestItem | undefined, id: string): string {
  const path = [id, ...(parent ? lineageOf(parent) : []).map((item) => item.id)];
  return createHash("sha1").update(path.join("\0")).digest("base64").slice(0, 8);
}

export class Told {
  private readonly shown = new WeakMap<vscode.TestItem, Shown>();
  /** The items with a result in the newest run. */
  private latest = new Set<vscode.TestItem>();
  private runCount = 0;
  private readonly keys = new WeakMap<vscode.TestItem, string>();
  /** The keys that have a state in some run, and those that have one in a run that VS Code saves. */
  private readonly used: Set<string>;
  private readonly saved: Set<string>;

  constructor(private readonly memory: vscode.Memento) {
    this.saved = new Set(memory.get<string[]>(MEMORY_KEY));
    this.used = new Set(this.saved);
  }

  shownOf(item: vscode.TestItem): Readonly<Shown> | undefined {
    return this.shown.get(item);
  }

  /** Takes in the newest run. VS Code calls what it left `unfinished` skipped. */
  noteRun(
    results: ReadonlyMap<vscode.TestItem, Result>,
    unfinished: Iterable<vscode.TestItem>,
    isSaved: boolean,
  ): void {
    const run = ++this.runCount;
    const savedBefore = this.saved.size;
    const raise = (lowest: vscode.TestItem, verdict: Verdict) => {
      for (const item of lineageOf(lowest)) {
        let shown = this.shown.get(item);
        if (shown?.run !== run) {
          this.shown.set(item, (shown = { result: results.get(item), isOutdated: false, run }));
          this.used.add(this.keyOf(item));
          if (isSaved) this.saved.add(this.keyOf(item));
        }
        shown.verdict = worse(shown.verdict, verdict);
      }
    };
    for (const [item, { verdict }] of results) raise(item, verdict);
    for (const item of unfinished) raise(item, "skipped");
    this.latest = new Set(results.keys());
    if (this.saved.size > savedBefore) {
      void this.memory.update(MEMORY_KEY, [...this.saved].slice(-MOST_REMEMBERED));
    }
  }

  /** For a run of which VS Code may have kept only a part, or not as the newest. */
  doubt(items: Iterable<vscode.TestItem>): void {
    for (const item of items) for (const each of lineageOf(item)) this.shown.delete(each);
  }

  noteOutdated(item: vscode.TestItem): void {
    Object.assign(this.shown.get(item) ?? {}, { isOutdated: true });
  }

  noteCleared(): void {
    this.latest.clear();
    this.runCount += RUNS_KEPT;
  }

  /** The rows with a verdict that only a new run can put right. */
  wrongIn(picture: Picture): Row[] {
    return [...picture.values()].filter(({ item, result, verdict, isStale }) => {
      const shown = this.shown.get(item);
      return (
        verdict !== undefined &&
        (shown?.verdict !== verdict ||
          !isSame(shown.result, result) ||
          (shown.isOutdated && !isStale) ||
          this.runCount - shown.run >= RUNS_KEPT ||
          (isFailure(result?.verdict) && !this.latest.has(item)))
      );
    });
  }

  /** Whether the summary counts a result that the store no longer has. */
  countsWhatIsGone(picture: Picture): boolean {
    return [...this.latest].some((item) => !picture.get(item)?.result);
  }

  isInLatest(item: vscode.TestItem): boolean {
    return this.latest.has(item);
  }

  /** Whether some run, perhaps from before a reload, gives it a state. */
  hasState(item: vscode.TestItem): boolean {
    return this.used.has(this.keyOf(item));
  }

  /** An id for the item's place that has no state. `%%` is in no id of the server's. */
  unusedIdFor({ parent, id }: vscode.TestItem): string {
    const [plain] = id.split(/%%\d+$/);
    let count = 2;
    while (this.used.has(keyOf(parent, `${plain}%%${count}`))) count++;
    return `${plain}%%${count}`;
  }

  private keyOf(item: vscode.TestItem): string {
    const key = this.keys.get(item) ?? keyOf(item.parent, item.id);
    this.keys.set(item, key);
    return key;
  }
}
