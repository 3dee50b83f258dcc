// A result in words, for the editor's messages and its results console.
import * as vscode from "vscode";
import { locationOf } from "./places";
import { isFailure, type Place, type Result } from "./protocol";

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

export function messageFor(folder: vscode.WorkspaceFolder, result: Result): vscode.TestMessage {
  const text = result.message || `It ${result.verdict}.`;
  const { expected, actual } = result;
  const message =
    expected === undefined || actual === undefined
      ? new vscode.TestMessage(text)
      : vscode.TestMessage.diff(text, expected, actual);
  message.location = locationOf(folder, result);
  message.stackTrace = result.stack?.map((frame) => {
    const location = locationOf(folder, frame);
    const name = frame.function ?? "(anonymous)";
    return new vscode.TestMessageStackFrame(name, location?.uri, location?.range.start);
  });
  return message;
}
