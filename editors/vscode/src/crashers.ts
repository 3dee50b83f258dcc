import * as vscode from "vscode";
import type { RequestType } from "vscode-languageclient/node";
import { showDecoded } from "./decoded_inputs";
import type { Folder } from "./folder";
import { locationOf } from "./places";
import * as protocol from "./protocol";
import { selectWrittenLine } from "./revealing";
import { messageOf, plainLabel, showError } from "./text";

const SHOW = "Show Decoded Input";
const PROMOTE = "Promote to Seed";
const DEBUG = "Debug Crasher";
const MOST_CAUSE_LENGTH = 200;

/** What can be done with the inputs that fuzzing has found in one folder. */
export class Crashers {
  constructor(private readonly folder: Folder) {}

  /** A button closes its notice, so that comes back until the crasher is promoted or dismissed. */
  async announce(target: string, message: string, file: string): Promise<void> {
    const cause = message.split("\n")[0].slice(0, MOST_CAUSE_LENGTH);
    const notice = plainLabel(`assay: ${target} has a new crasher: ${cause}`);
    for (let isPending = true; isPending;) {
      // Only an error stays on the screen until it is answered.
      const choice = await vscode.window.showErrorMessage(notice, SHOW, PROMOTE, DEBUG);
      isPending = choice !== undefined && (await this.act(choice, file));
    }
  }

  /** The server reveals the new seeds, and tells of those that it could not write. */
  async promote(selection: protocol.Selection): Promise<protocol.Promotion[] | undefined> {
    const promotions = await this.ask(protocol.promote, "Promoting to a seed", selection);
    const seed = promotions?.flatMap((each) => locationOf(this.folder.folder, each) ?? []).at(-1);
    if (seed) await selectWrittenLine(seed);
    return promotions;
  }

  /** Returns whether the crasher is still there. */
  private async act(choice: string, file: string): Promise<boolean> {
    const selection = { files: [file] };
    if (choice === PROMOTE) {
      return (await this.promote(selection))?.some(({ error }) => error !== null) ?? true;
    }
    const found = await this.ask(protocol.triage, "Replaying the crasher", selection);
    for (const crasher of found ?? []) {
      if (choice === SHOW) await showDecoded(this.folder.folder, crasher);
      else await this.folder.start("debug", { ids: [crasher.id] });
    }
    return found?.length !== 0;
  }

  /** Undefined if it was refused or cancelled. */
  private async ask<Finding>(
    method: RequestType<protocol.Selection, protocol.Findings<Finding>, void>,
    title: string,
    selection: protocol.Selection,
  ): Promise<Finding[] | undefined> {
    if (!(await this.folder.prepare())) return undefined;
    try {
      const { crashers, interrupted } = await vscode.window.withProgress(
        { location: vscode.ProgressLocation.Notification, title, cancellable: true },
        (_, token) => this.folder.send(method, selection, token),
      );
      if (interrupted) return undefined;
      if (crashers.length === 0) showError("the crasher is gone: it was promoted or removed");
      return crashers;
    } catch (error) {
      showError(messageOf(error));
      return undefined;
    }
  }
}
