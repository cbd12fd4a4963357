// Compares the documents before and after an edit, so that no edit discards the user's work in silence.
import { pageData } from "#data.js";

const listFormat = new Intl.ListFormat("en-GB");
const exampleSources = new Set(Object.values(pageData.examples));

/** The drawings and variants of the examples. An edit replaces such an object, so its result is not in the set. */
export const exampleParts = new WeakSet();

export const formatList = (items) => listFormat.format(items);

export const formatCount = (count, singular, plural = `${singular}s`) => `${count} ${count === 1 ? singular : plural}`;

/** Returns each thing that the user has entered in a variant, as its value and a noun phrase. */
function listEntries({ script, table, rate, toggled, parameters = {} }) {
  return [
    !exampleSources.has(script) && [script, "your script"],
    !exampleSources.has(table) && [table, "your rule file"],
    [rate?.trim(), `the rate ${rate}`],
    ...toggled.map((name) => [`switch ${name}`, `the switch of ${name}`]),
    ...Object.entries(parameters).map(([name, value]) => [value && `${name}=${value}`, `the value of ${name}`]),
  ].filter((entry) => entry && entry[0]);
}

function listVariantLosses(before, after) {
  const keptValues = new Set(after.variants.flatMap(listEntries).map(([value]) => value));
  const entries = before.variants.filter((variant) => !exampleParts.has(variant)).flatMap(listEntries);
  return entries.filter(([value]) => !keptValues.has(value)).map(([, phrase]) => phrase);
}

/** Returns a sentence, or "" if nothing is lost. isDirect means that the user is changing a variant's field on purpose. */
export function describeLosses(before, after, { isDirect, replacesDrawing }) {
  const isEqual = (a, b) => JSON.stringify(a) === JSON.stringify(b);
  const { drawing, run } = before;
  const losses = new Set();
  if (replacesDrawing && drawing.vertices.length > 0 && !exampleParts.has(drawing) && !isEqual(drawing, after.drawing)) {
    losses.add("the previous graph");
  }
  if (!isDirect) {
    listVariantLosses(before, after).forEach((loss) => losses.add(loss));
  }
  if (!isEqual(run, after.run.slice(0, run.length))) {
    losses.add(`the run of ${formatCount(run.length, "move")}`);
  }
  return losses.size > 0 ? `This discarded ${formatList(losses)}.` : "";
}
