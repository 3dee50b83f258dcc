// Runs that repeat their tests: how many to ask for, and their outcome in words.
import * as vscode from "vscode";
import type { Repeats } from "./protocol";

/** The server's limit. */
const MOST_RUNS = 1_000_000_000;

let lastCount = 100;

function problemWith(typed: string): string | undefined {
  const count = /^\s*\d+\s*$/.test(typed) ? Number(typed) : 0;
  return count >= 1 && count <= MOST_RUNS ? undefined : "Give a whole number from 1 to a billion";
}

/** Undefined if the user backs out. */
export async function askForCount(): Promise<number | undefined> {
  const typed = await vscode.window.showInputBox({
    prompt: "How many times to run",
    value: `${lastCount}`,
    validateInput: problemWith,
  });
  return typed === undefined || problemWith(typed) ? undefined : (lastCount = Number(typed));
}

function countText(count: number, noun: string): string {
  return `${count} ${noun}${count === 1 ? "" : "s"}`;
}

/** Such as "failed in 5 of 100 runs (5%)", or "passed in 100 runs". */
export function rateText({ runs, failures }: Repeats): string {
  if (failures === 0) return `passed in ${countText(runs, "run")}`;
  const percent = Number(((100 * failures) / runs).toPrecision(3));
  return `failed in ${failures} of ${countText(runs, "run")} (${percent}%)`;
}

/** Runs that overlap can fail for that reason. */
export function outcomeText(repeats: Repeats): string {
  const { failures, atOnce } = repeats;
  return rateText(repeats) + (failures > 0 && atOnce > 1 ? `, with ${atOnce} at a time` : "");
}

/** Such as "3 times, first with seed 7". */
export function frequencyText({ count, seed }: Repeats["distinct"][number]): string {
  return countText(count, "time") + (seed === null ? "" : `, first with seed ${seed}`);
}
