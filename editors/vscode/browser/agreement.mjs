// Holds what the page shows to what assay's commands say of the store.
import assert from "node:assert/strict";
import { spawnSync } from "node:child_process";
import path from "node:path";
import { fileURLToPath } from "node:url";
import { PATIENCE } from "./editor.mjs";
import { screenOf } from "./screen.mjs";

const BINARY = fileURLToPath(new URL("../../../build/assay", import.meta.url));

/** @param {string} folder @param {string[]} words */
export function assay(folder, ...words) {
  return spawnSync(BINARY, ["-C", folder, ...words], { encoding: "utf8" }).stdout;
}

/** @param {string} folder */
export function nodesIn(folder) {
  const lines = assay(folder, "list", "--json", "--history").split("\n").filter(Boolean);
  return lines.map((line) => JSON.parse(line));
}

const isBad = (verdict) => verdict === "failed" || verdict === "errored";
const flatten = (entry) => [entry, ...entry.children.flatMap(flatten)];

/** VS Code shows a parent as errored if a test below it is, where assay may call it failed. */
function iconOf(node, nodes) {
  const below = nodes.filter(({ id }) => id.startsWith(`${node.id}::`));
  const hasError = isBad(node.verdict) && below.some(({ verdict }) => verdict === "errored");
  return hasError ? "errored" : (node.verdict ?? "unset");
}

function checkTree(tree, stores) {
  const expected = {};
  const found = {};
  for (const { top, nodes } of stores) {
    const roots = nodes.filter(({ parent }) => parent === null).map((root) => iconOf(root, nodes));
    if (top.length > 0) {
      const order = ["errored", "failed", "passed", "skipped", "unset"];
      expected[top[0]] = order.find((icon) => roots.includes(icon));
    }
    for (const node of nodes) {
      const name = [...top, ...node.path].join(" > ");
      const isLeaf = !nodes.some(({ parent }) => parent === node.id);
      expected[name] = iconOf(node, nodes) + (isLeaf && node.stale ? ", dim" : "");
      if (isLeaf && tree[name]?.isDim) found[name] = `${tree[name].icon}, dim`;
    }
  }
  for (const [name, { icon }] of Object.entries(tree)) found[name] ??= icon;
  assert.deepEqual(found, expected, "the tree");
}

function checkFiles(files, stores) {
  for (const [name, { gutter, messages }] of Object.entries(files)) {
    const isHere = (place) => place?.file && path.basename(place.file) === name;
    const icons = {};
    const failures = {};
    for (const { nodes, entries } of stores) {
      // Parents come first, and the icon of a line is theirs.
      for (const node of nodes.filter(isHere)) {
        icons[node.line] ??= iconOf(node, nodes);
      }
      for (const { failedAt, message } of entries.filter((each) => isHere(each.failedAt))) {
        (failures[failedAt.line] ??= []).push(message ?? "It failed.");
      }
    }
    assert.deepEqual(gutter, icons, `the gutter of ${name}`);
    assert.deepEqual(Object.keys(messages), Object.keys(failures), `the messages of ${name}`);
    for (const [line, text] of Object.entries(messages)) {
      const isStored = failures[line].some((message) => message.startsWith(text.slice(0, 12)));
      assert.ok(isStored || text.includes(" != "), `${name}:${line} shows ${text}`);
    }
  }
}

/** It counts every failure of the stores, and the passes of the stores or of the last run. */
function checkSummary(summary, stores) {
  const own = stores.flatMap(({ nodes }) => nodes).filter((node) => "durationMs" in node);
  const count = (wanted) => own.filter(({ verdict }) => verdict === wanted).length;
  const worst = ["errored", "failed", "passed"].find((verdict) => count(verdict) > 0);
  const [, icon, passed = 0, all = 0] = /(\w+) (\d+)\/(\d+)/.exec(summary) ?? [];
  const found = { icon: all > 0 ? icon : undefined, bad: all - passed };
  assert.deepEqual(found, { icon: worst, bad: count("failed") + count("errored") }, "the summary");
  assert.ok(passed <= count("passed"), `the summary is ${summary}, and fewer have passed`);
}

function checkCoverage(coverage, folders) {
  const files = folders.flatMap(
    (each) => JSON.parse(assay(each, "coverage", "--json") || "{}").files ?? [],
  );
  const expected = files.map(({ file, statements: { covered, total } }) => [
    path.basename(file),
    Math.round((100 * covered) / total),
  ]);
  const found = Object.entries(coverage).map(([name, percent]) => [name, Math.round(percent)]);
  assert.deepEqual(Object.fromEntries(found), Object.fromEntries(expected), "the coverage");
}

function checkSpec(spec, { nodes }) {
  const tests = nodes.filter(({ kind }) => kind !== "bench");
  const expected = tests.map((node) => [node.path.join(" > "), node.verdict ?? "not run"]);
  assert.deepEqual(spec, Object.fromEntries(expected), "the Spec View");
}

function storeOf(folder, isOneOfMany) {
  const { projects } = JSON.parse(assay(folder, "spec", "--format", "json"));
  const top = isOneOfMany ? [path.basename(folder)] : [];
  return { top, nodes: nodesIn(folder), entries: projects.flatMap(flatten) };
}

/**
 * Waits until the tree, the gutters, the messages, the summary, the coverage and the first folder's
 * Spec View, if that is open, all agree with the stores. Gives what the page then shows.
 * @param {import("playwright-core").Page} page @param {string[]} folders
 * @param {{ showsCoverage?: boolean, holds?: (nodes: object[], screen: object) => unknown }} options
 */
export async function agreement(page, folders, { showsCoverage = false, holds = () => true } = {}) {
  const screen = screenOf(page);
  for (const deadline = Date.now() + PATIENCE; ; await screen.nextChange()) {
    const stores = folders.map((folder) => storeOf(folder, folders.length > 1));
    const shown = await screen.read();
    try {
      assert.ok(
        holds(
          stores.flatMap(({ nodes }) => nodes),
          shown,
        ),
        `it never holds that ${holds}`,
      );
      checkTree(shown.tree, stores);
      checkFiles(shown.files, stores);
      checkSummary(shown.summary, stores);
      checkCoverage(shown.coverage, showsCoverage ? folders : []);
      if (shown.spec) checkSpec(shown.spec, stores[0]);
      return shown;
    } catch (error) {
      if (Date.now() > deadline) throw error;
    }
  }
}

/** For `holds`: the nodes that `wanted` picks have all run since this call. */
export function rerun(wanted = () => true) {
  const start = Date.now();
  return (nodes) =>
    nodes
      .filter((node) => node.kind === "test" && wanted(node))
      .every(({ history }) => history.at(-1)?.timeMs > start);
}
