// With ASSAY_SCREENSHOTS set to a folder, the tests leave pictures there.
import path from "node:path";
import { it } from "node:test";

/** @param {import("playwright-core").Page} page @param {string} name */
export async function photograph(page, name) {
  const folder = process.env.ASSAY_SCREENSHOTS;
  if (folder)
    await page.screenshot({ path: path.join(folder, `${name}.png`), animations: "disabled" });
}

/**
 * Declares tests that each start from where the last one ended.
 * @param {() => import("playwright-core").Page} page
 * @returns {(name: string, work: () => Promise<void>) => void}
 */
export function stepsOf(page) {
  let hasFailed = false;
  return (name, work) =>
    void it(name, async (test) => {
      if (hasFailed) return test.skip();
      hasFailed = true;
      await work().finally(() => photograph(page(), "last"));
      hasFailed = false;
    });
}
