// Shows a crasher as a read-only document, since an input can be long and is there to be copied.
import type * as vscode from "vscode";
import { Documents } from "./documents";
import type { Crasher } from "./protocol";

const HEADINGS: Record<Crasher["status"], string> = {
  failing: "still fails",
  fixed: "no longer fails",
  unknown: "could not be replayed",
  malformed: "has a malformed corpus file",
};

const documents = new Documents(
  "assay-crasher",
  "To decode this input again, run `assay fuzz triage`.\n",
);

function textOf(crasher: Crasher): string {
  const { file, line } = crasher;
  const fields = {
    input: crasher.input,
    cause: crasher.cause,
    at: file && line ? `${file}:${line}` : file,
    file: crasher.corpusFile,
  };
  const lines = Object.entries(fields).flatMap(([name, text]) =>
    text ? `${`${name}:`.padEnd(7)}${text.trim().replaceAll("\n", `\n${" ".repeat(7)}`)}\n` : [],
  );
  return `${crasher.path.join(" > ")} ${HEADINGS[crasher.status]}\n\n${lines.join("")}`;
}

export function registerDecodedInputs(): vscode.Disposable {
  return documents.register();
}

export function showDecoded(folder: vscode.WorkspaceFolder, crasher: Crasher): Promise<void> {
  return documents.show(folder, `${crasher.corpusFile}.txt`, textOf(crasher));
}
