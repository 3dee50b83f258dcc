// A result in words, for the editor's messages and its results console.
import * as vscode from "vscode";
import { locationOf } from "./places";
import { isFailure, type Place, type Result } from "./protocol";
import { frequencyText, rateText } from "./repeats";

/** The menus of a message in package.json name it. */
const HAS_CAUSE = "assay.failure";

function placeText({ file, line }: Place): string {
  return line === null ? `${file}` : `${file}:${line}`;
}

function valueText(name: string, value: string): string {
  return `${name.padEnd(10)}${value.replaceAll("\n", `\n${" ".repeat(10)}`)}`;
}

/** Its message, values, place and output, each line with an end. Empty if it has none of them. */
export function accountOf(result: Result): string {
  const { message, output, expected, actual, file, stack = [] } = result;
  const hasOnePlace = stack.length === 0 && isFailure(result.verdict) && file !== null;
  const places = hasOnePlace ? [result] : stack;
  const lines = [
    output.includes(message) ? "" : message,
    output.trimEnd(),
    expected === undefined ? "" : valueText("expected:", expected),
    actual === undefined ? "" : valueText("actual:", actual),
    ...places.map((place) => `at ${placeText(place)}`),
  ];
  return lines.flatMap((line) => (line ? `${line}\n` : [])).join("");
}

/** What else there is to say of a failure or a flaky pass, each line with an end. */
export function notesOn({ verdict, flaky, quarantine, passedApart }: Result): string {
  const lines = [
    quarantine &&
      (isFailure(verdict) || flaky) &&
      `It is in quarantine, so it does not fail the run: ${quarantine}`,
    passedApart &&
      "It passed alone, without the tests before it, so its failure may depend on their order. " +
        "Its Find Cause lens finds out.",
  ];
  return lines.flatMap((line) => (line ? `${line}\n` : [])).join("");
}

/** One for each distinct failure. */
export function messagesFor(folder: vscode.WorkspaceFolder, result: Result): vscode.TestMessage[] {
  const { quarantine, repeats } = result;
  const notes = quarantine ? [`in quarantine: ${quarantine.replace(/\s+/g, " ").trim()}`] : [];
  if (!repeats?.distinct.length) return [messageFor(folder, result, notes)];
  return repeats.distinct.map((failure) => {
    const isAll = failure.count === repeats.failures && failure.seed === null;
    const share = isAll ? [] : [`like this ${frequencyText(failure)}`];
    // The server gives only the whole result its test's place, if it has no other.
    const placed =
      failure.file === null ? { ...failure, file: result.file, line: result.line } : failure;
    return messageFor(folder, placed, [...notes, rateText(repeats), ...share]);
  });
}

/** The notes come first, since the source and a diff show only the first line. */
function messageFor(
  folder: vscode.WorkspaceFolder,
  result: Result,
  notes: string[],
): vscode.TestMessage {
  const lead = notes.length > 0 ? `[${notes.join("; ")}] ` : "";
  const text = lead + (result.message || `It ${result.verdict}.`);
  const { expected, actual } = result;
  const message =
    expected === undefined || actual === undefined
      ? new vscode.TestMessage(text)
      : vscode.TestMessage.diff(text, expected, actual);
  if (result.reason !== "build") message.contextValue = HAS_CAUSE;
  message.location = locationOf(folder, result);
  message.stackTrace = result.stack?.map((frame) => {
    const location = locationOf(folder, frame);
    const name = frame.function ?? "(anonymous)";
    return new vscode.TestMessageStackFrame(name, location?.uri, location?.range.start);
  });
  return message;
}
