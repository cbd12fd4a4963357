// Shortens text that must fit inside a vertex.

const maxNameLength = 10;

export function shortenText(text, maxLength) {
  const characters = [...text];
  return characters.length > maxLength ? `${characters.slice(0, maxLength - 1).join("")}…` : text;
}

function keepEnds(name) {
  const characters = [...name];
  return characters.length > maxNameLength ? `${characters.slice(0, 4).join("")}…${characters.slice(-5).join("")}` : name;
}

/** Shows name from just before the first character at which it differs from the most similar of the others. */
function keepDifference(name, names) {
  const characters = [...name];
  const measureCommonPrefix = (other) => {
    const index = [...other, null].findIndex((character, i) => character !== characters[i]);
    return other === name ? 0 : index;
  };
  const start = Math.max(0, Math.max(...names.map(measureCommonPrefix)) - 3);
  return shortenText(`…${characters.slice(start).join("")}`, maxNameLength);
}

/** Returns a short form of each name. Distinct names have distinct short forms. */
export function abbreviateNames(names) {
  const replaceAmbiguous = (forms, replace) => {
    const namesByForm = Map.groupBy(names, (_, i) => forms[i]);
    const isAmbiguous = (form, i) => form !== names[i] && namesByForm.get(form).length > 1;
    return forms.map((form, i) => (isAmbiguous(form, i) ? replace(names[i], namesByForm.get(form)) : form));
  };
  const forms = replaceAmbiguous(names.map(keepEnds), keepDifference);
  return replaceAmbiguous(forms, (name) => `${shortenText(name, 6)}#${names.indexOf(name) + 1}`);
}
