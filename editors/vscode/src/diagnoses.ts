// Shows the answers of a search for a cause: whole in a document, and in brief in a notice.
import * as vscode from "vscode";
import { Documents } from "./documents";
import { accountOf } from "./failures";
import type { Diagnosis } from "./protocol";
import { plainLabel, shellLine, withoutControls } from "./text";

const COPY = "Copy Command";
const CUT_SHORT = "The search was cut short, so this is the best answer so far.";
/** A notice has room for few, and the editor shows few notices. */
const MOST_CULPRITS = 3;
const MOST_NOTICES = 3;

const documents = new Documents("assay-cause", "To find this cause again, run `assay flaky`.\n");

/** Empty if no failure was seen. With several folders, a terminal may be in any of them. */
function commandOf(folder: vscode.WorkspaceFolder, diagnosis: Diagnosis): string {
  if (diagnosis.arguments.length === 0) return "";
  const isOneOfMany = (vscode.workspace.workspaceFolders?.length ?? 0) > 1;
  const place = isOneOfMany ? ["-C", folder.uri.fsPath] : [];
  return shellLine(["assay", ...place, "run", ...diagnosis.arguments]);
}

function indented(text: string): string {
  return text.trimEnd().replace(/^(?=.)/gm, "    ");
}

function textOf(folder: vscode.WorkspaceFolder, diagnosis: Diagnosis): string {
  const { path, message, culprits, cutShort, failure } = diagnosis;
  const command = commandOf(folder, diagnosis);
  const account = failure && accountOf(failure);
  const paragraphs = [
    path.join(" > "),
    cutShort && CUT_SHORT,
    [message, ...culprits.map((culprit) => indented(culprit.path.join(" > ")))].join("\n"),
    command && `To see it fail:\n${indented(command)}`,
    account && `The failure:\n${indented(account)}`,
  ];
  return `${withoutControls(paragraphs.filter(Boolean).join("\n\n"))}\n`;
}

function briefOf({ path, message, culprits, cutShort }: Diagnosis): string {
  const names = culprits.slice(0, MOST_CULPRITS).map((culprit) => culprit.path.at(-1));
  if (culprits.length > names.length) names.push(`and ${culprits.length - names.length} more`);
  const parts = [
    path.length > 0 && `${path.at(-1)}:`,
    cutShort && CUT_SHORT,
    message,
    names.length > 0 && `See ${names.join(", ")}.`,
  ];
  return plainLabel(parts.filter(Boolean).join(" "));
}

async function announce(folder: vscode.WorkspaceFolder, diagnosis: Diagnosis): Promise<void> {
  const command = commandOf(folder, diagnosis);
  const buttons = command ? [COPY] : [];
  const choice = await vscode.window.showInformationMessage(
    `assay: ${briefOf(diagnosis)}`,
    ...buttons,
  );
  if (choice === COPY) await vscode.env.clipboard.writeText(command);
}

export function registerDiagnoses(): vscode.Disposable {
  return documents.register();
}

export async function showDiagnoses(
  folder: vscode.WorkspaceFolder,
  all: Diagnosis[],
): Promise<void> {
  for (const diagnosis of all.slice(0, MOST_NOTICES)) void announce(folder, diagnosis);
  const name = all.length === 1 && all[0].path.at(-1)?.replace(/[/\\\p{Cc}]/gu, " ");
  const text = all.map((diagnosis) => textOf(folder, diagnosis)).join("\n---\n\n");
  await documents.show(folder, name ? `Cause of ${name}.txt` : "Causes.txt", text);
}
