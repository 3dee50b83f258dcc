import { Progress } from "./progress";
import type { Search } from "./protocol";

/** A notification has room for few. */
const MOST_TARGETS = 4;

/** Such as "120,000 execs, 40,000/s". */
export function searchText({ executions, executionsPerSecond }: Search): string {
  const figure = (count: number) => count.toLocaleString("en-US");
  return `${figure(executions)} execs, ${figure(executionsPerSecond)}/s`;
}

/** The notification of a run that fuzzes, with the speed of each search. */
export class FuzzProgress {
  /** By id. */
  private readonly lines = new Map<string, string>();
  private readonly progress: Progress;

  constructor(cancel: () => void) {
    this.progress = new Progress("Fuzzing", cancel);
  }

  report({ id, label }: { id: string; label: string }, search: Search): void {
    // Where targets take turns, those that wait give way.
    if (!this.lines.has(id) && this.lines.size === MOST_TARGETS) {
      this.lines.delete([...this.lines.keys()][0]);
    }
    this.lines.set(id, search.executions === 0 ? label : `${label} ${searchText(search)}`);
    this.show();
  }

  finish(id: string): void {
    if (this.lines.delete(id)) this.show();
  }

  end(): void {
    this.progress.end();
  }

  private show(): void {
    this.progress.show([...this.lines.values()].join(" · "));
  }
}
