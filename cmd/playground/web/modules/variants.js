// Creates and changes a backend.Variant. A change returns a new variant, so that undo can keep the old one.
import { pageData } from "#data.js";

/** For each lattice: the names of its default rule sets, and the rule set that Compare shows beside them. */
const latticeRules = {
  triangular: { defaults: ["", "completed"], alternative: "printed" },
  square: { defaults: ["", "polyominoid"], alternative: "" },
  none: { defaults: ["", "leaf", "chordal"], alternative: "simplicial" },
};

export const createVariant = (fields = {}) => ({ rules: "", toggled: [], ...fields });

/** The values "script" and "table" of the field rules are also the names of the fields that hold their text. */
export const hasSource = (rules) => rules === "script" || rules === "table";

/** Returns the fields that select the example script at this path. */
export function getExampleScript(path) {
  return { rules: "script", script: pageData.examples[path], scriptName: path.split("/").at(-1), parameters: {} };
}

/** Returns the fields that select these rules. A script or a rule file keeps its earlier text, or starts as an example. */
export function selectRules(variant, rules) {
  const examples = { script: getExampleScript("scripts/lightest.star"), table: { table: pageData.examples["rules.toml"] } };
  return { ...(variant[rules] === undefined && examples[rules]), rules, toggled: [] };
}

/** Returns the variants for a drawing on another lattice, to which only a script still applies, and a sentence if they differ. */
export function resetLatticeRules(variants) {
  const isKept = ({ rules, toggled }) => rules === "script" || (rules === "" && toggled.length === 0);
  return {
    variants: variants.map((variant) => (isKept(variant) ? variant : { ...variant, rules: "", toggled: [] })),
    message: variants.every(isKept) ? "" : "The rules are now the default for this graph.",
  };
}

/** Returns how a variant differs from its rule set: for each difference a text, and the fields that remove it. */
export function listModifiers({ rules, rate = "", toggled, parameters = {} }) {
  if (rules === "script") {
    return Object.entries(parameters).filter(([, value]) => value.trim()).map(([name, value]) =>
      ({ text: `${name} = ${value}`, fields: { parameters: { ...parameters, [name]: "" } } }));
  }
  const hasRate = !["", "weight"].includes(rate.trim().toLowerCase());
  return [
    hasRate && { text: `rate ${rate}`, fields: { rate: "" } },
    toggled.length > 0 && { text: `switched ${toggled.join(", ")}`, fields: { toggled: [] } },
  ].filter(Boolean);
}

/** Returns the variant that Compare adds. It has the default rate, because the user has chosen no other. */
export function createCounterpart(variant, lattice) {
  const { defaults, alternative } = latticeRules[lattice];
  const isDefault = defaults.includes(variant.rules) && listModifiers(variant).length === 0;
  return createVariant({ rules: isDefault ? alternative : "" });
}
