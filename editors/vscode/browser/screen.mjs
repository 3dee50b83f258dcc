// Reads what VS Code's page shows of tests, as a user would see it.
/* global document, requestAnimationFrame, MutationObserver */

/** It runs in the page. */
function readPage() {
  const all = (selector, root = document) => [...root.querySelectorAll(selector)];
  const textOf = (element) => element?.textContent.replace(/\s+/g, " ").trim();
  const iconOf = (element) => {
    const name = /codicon-testing-([\w-]+)-icon/.exec(element?.className)?.[1] ?? "busy";
    return { error: "errored", run: "unset", "run-all": "unset" }[name] ?? name;
  };
  const rowsOf = (list) =>
    all(".monaco-list-row", list).sort((one, other) => one.dataset.index - other.dataset.index);

  const path = [];
  const tree = {};
  for (const row of all(".test-explorer").flatMap(rowsOf)) {
    const label = /^(.*) \(([\w ]+)\)(.*)$/.exec(row.ariaLabel);
    if (!label || !row.querySelector(".computed-state")) continue;
    path.splice(row.ariaLevel - 1, Infinity, label[1]);
    const icon = row.querySelector(".computed-state");
    tree[path.join(" > ")] = { icon: iconOf(icon), isDim: icon.classList.contains("retired") };
  }

  const files = {};
  for (const editor of all(".editor-instance > .monaco-editor")) {
    const middleOf = (element) => {
      const { top, height } = element.getBoundingClientRect();
      return top + Math.min(height, 18) / 2;
    };
    const lineOf = (element) =>
      textOf(
        all(".line-numbers", editor).find(
          (each) => Math.abs(middleOf(each) - middleOf(element)) < 9,
        ),
      );
    const byLine = (selector, read) =>
      Object.fromEntries(all(selector, editor).map((each) => [lineOf(each), read(each)]));
    files[decodeURIComponent(editor.dataset.uri?.split("/").at(-1))] = {
      gutter: byLine(".testing-run-glyph", iconOf),
      messages: byLine(".test-error-content-widget .inner", textOf),
    };
  }

  const summary = document.querySelector(".result-summary");
  const coverage = all(".test-coverage-list-item")
    .map((row) => [
      textOf(row.querySelector(".label-name")),
      parseFloat(textOf(row.querySelector(".test-coverage-bars"))),
    ])
    .filter(([name]) => /\.go$/.test(name));
  return {
    tree,
    files,
    summary: summary && `${iconOf(summary.firstChild)} ${/\d+\/\d+/.exec(summary.innerText)}`,
    coverage: Object.fromEntries(coverage),
  };
}

/** It runs in the Spec View. */
function readSpec(items) {
  const path = [];
  const rows = items.map((item) => {
    path.splice(item.ariaLevel - 1, Infinity, item.querySelector(".title").title);
    return [path.join(" > "), item.querySelector(".mark").ariaLabel];
  });
  return Object.fromEntries(rows);
}

/** It runs in the page. The store can change with no sign there, so it does not wait for long. */
function nextChange() {
  return new Promise((resolve) => {
    const observer = new MutationObserver(() => requestAnimationFrame(resolve));
    observer.observe(document.body, { subtree: true, childList: true });
    AbortSignal.timeout(300).onabort = () => resolve(observer.disconnect());
  });
}

/** @param {import("playwright-core").Page} page */
export function screenOf(page) {
  const collapsed = [
    '.activitybar .action-item:not(.checked) > a[aria-label^="Testing"]',
    '.test-explorer .monaco-list-row[aria-expanded="false"] .monaco-tl-twistie',
    '.monaco-list-row[aria-expanded="false"]:has(.test-coverage-list-item) .monaco-tl-twistie',
    '.pane-header[aria-expanded="false"][aria-label^="Test Coverage"]',
  ].join();
  return {
    /** Opens what is collapsed first. */
    async read() {
      await page.locator(collapsed).evaluateAll((all) => all.forEach((each) => each.click()));
      const screen = await page.evaluate(readPage);
      const view = page.frameLocator("iframe.webview").frameLocator("#active-frame");
      const hasSpec = (await page.locator("iframe.webview").count()) > 0;
      const spec =
        hasSpec &&
        (await view
          .getByRole("treeitem")
          .evaluateAll(readSpec)
          .catch(() => ({})));
      return { ...screen, spec };
    },
    nextChange: () => page.evaluate(nextChange),
  };
}
