// Node's module hooks for `redirectImport` in gate.cjs.

/** @type {{ name: string, url: string, folder: string }} */
let redirection;
let isEntryHeld = true;

/** @param {typeof redirection} data */
export function initialize(data) {
  redirection = data;
}

/** @type {import("node:module").ResolveHook} */
export async function resolve(specifier, context, next) {
  const { name, url, folder } = redirection;
  if (name === "vscode") {
    const isWanted = specifier === name && context.parentURL?.startsWith(folder);
    return isWanted ? { url, shortCircuit: true } : next(specifier, context);
  }
  const resolved = await next(specifier, context);
  if (resolved.url !== name || !isEntryHeld) return resolved;
  // The first import is the editor's, and the second the profile's.
  isEntryHeld = false;
  return { url, shortCircuit: true };
}
