// The data that `html.rs` writes into the page.

/** @typedef {"bound" | "duplicate" | "dead-end" | "width"} Cut */
/** @typedef {[column: number, row: number]} Place */

/**
 * @typedef {[parent: number | null, root: number, state: number, move: string | null, g: number, h: number | null,
 *   flags: number]} PackedNode
 */

/**
 * @typedef {[kind: "iteration" | "layer", bound: number, name: string | null]
 *   | [kind: "start" | "expand" | "generate" | "cut", node: number, cut: Cut | null]
 *   | [kind: "solution", cost: number, nothing: null]} Step
 */

/**
 * @typedef {object} Search
 * @property {string} engine
 * @property {string[]} components Its heuristic and pruning, in words.
 * @property {string} outcome
 * @property {string | null} gap What is missing from its nodes.
 * @property {[picture: string, place: Place | null][]} states
 * @property {PackedNode[]} nodes A parent comes before its children.
 * @property {Step[]} steps
 * @property {number[]} solution Its states.
 * @property {string[]} moves
 */

/** @typedef {{puzzle: string, instance: string, map: string[] | null, searches: Search[]}} Data */

/** The bits of a node's flags. */
const FLAGS = { backward: 1, depthFirst: 2, goal: 4, onSolution: 8 };

/**
 * The element that fits `selector`, which the page is known to have.
 * @template {Element} T
 * @param {ParentNode} parent
 * @param {string} selector
 * @param {new () => T} type
 * @returns {T}
 */
function find(parent, selector, type) {
  const element = parent.querySelector(selector);
  if (element instanceof type) return element;
  throw new Error(`the page lacks ${selector}`);
}

/** @type {Data} */
const DATA = JSON.parse(find(document, "#data", HTMLScriptElement).text);
