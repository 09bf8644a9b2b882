// Running the program that `.ci/trace` names.

import { execFileSync } from "node:child_process";
import { writeFileSync } from "node:fs";
import { join } from "node:path";

export const FOLDER = String(process.env.DEEPEN_CACHE);

/** Names that would be markup in a page, or escapes in a graph. */
export const HOSTILE = {
  state: "</script><img/src=x/onerror=alert(1)>",
  move: '<b>"\\N&amp<!--',
  file: join(FOLDER, "<i>&lt;.psvn"),
};
writeFileSync(
  HOSTILE.file,
  `DOMAIN d 2 ${HOSTILE.state} done\n1\nd\n${HOSTILE.state} => done LABEL ${HOSTILE.move}\nGOAL done\n`,
);

/**
 * What `deepen trace` prints.
 * @param {string} words Its arguments, which hold no spaces.
 * @param {string} instance
 * @param {string} format
 * @returns {string}
 */
export function trace(words, instance, format) {
  const options = { input: instance, maxBuffer: 2 ** 30, stdio: /** @type {const} */ ("pipe") };
  return execFileSync(
    String(process.env.DEEPEN),
    ["trace", ...words.split(" "), "--format", format],
    options,
  ).toString();
}

/** @typedef {{engine: string, event: string, id: number, state: string, g: number, h: number, cut?: string}} Event */

/**
 * @param {string} words
 * @param {string} instance
 * @returns {Event[]}
 */
export function events(words, instance) {
  return trace(words, instance, "jsonl")
    .trim()
    .split("\n")
    .map((line) => JSON.parse(line));
}
