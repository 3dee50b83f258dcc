// A search stores no result, so it is no run of the editor's, and leaves every verdict as it is.
import * as vscode from "vscode";
import { showDiagnoses } from "./diagnoses";
import type { Folder } from "./folder";
import * as protocol from "./protocol";
import { messageOf, plainLabel, showError } from "./text";
import { prepareToRun } from "./trust";

/** Follows the events of one search. */
class CauseSearch {
  readonly diagnoses: protocol.Diagnosis[] = [];
  private notice = "";
  private step = "";

  constructor(
    private readonly folder: Folder,
    private readonly progress: vscode.Progress<{ message: string }>,
  ) {}

  take(events: (protocol.RunEvent | protocol.WatchEvent)[]): void {
    for (const event of events) {
      if (event.type === "diagnosis") {
        this.diagnoses.push(event);
      } else if (event.type === "notice" || event.type === "warning") {
        this.notice = plainLabel(event.message);
      } else if (event.type === "step" && event.step !== null) {
        const label = this.folder.items.get(event.id)?.item.label ?? "";
        this.step = `${plainLabel(event.step)} ${label}`;
      }
    }
    this.progress.report({ message: [this.notice, this.step].filter(Boolean).join(" · ") });
  }
}

/** A search that is cancelled, or that breaks off, still shows what it has found. */
export async function findCause(folder: Folder, wish: protocol.Wish): Promise<void> {
  if (!(await prepareToRun())) return;
  const title = "Finding the cause";
  const diagnoses = await vscode.window.withProgress(
    { location: vscode.ProgressLocation.Notification, title, cancellable: true },
    async (progress, token) => {
      const search = new CauseSearch(folder, progress);
      const order = { ...wish, mode: "flaky" as const };
      try {
        const take = search.take.bind(search);
        const { shortfall } = await folder.server.order(protocol.run, order, take, token);
        if (shortfall) showError(shortfall);
        else if (search.diagnoses.length === 0) {
          void vscode.window.showInformationMessage(
            "assay: the search ended before it had an answer",
          );
        }
      } catch (error) {
        const cause = messageOf(error);
        showError(
          protocol.isRefusal(error) ? cause : `the server did not finish the search: ${cause}`,
        );
      }
      return search.diagnoses;
    },
  );
  if (diagnoses.length > 0) await showDiagnoses(folder.folder, diagnoses);
}
