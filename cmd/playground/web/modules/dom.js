// All text reaches the page through these functions or textContent, so that it is never parsed as markup.

export const getElement = (id) => document.getElementById(id);

const isPresent = (value) => value !== undefined && value !== null && value !== false;

function fillElement(element, attributes, children) {
  for (const [name, value] of Object.entries(attributes)) {
    if (typeof value === "function") {
      element.addEventListener(name, value);
    } else if (isPresent(value)) {
      element.setAttribute(name, value);
    }
  }
  element.append(...children.flat().filter(isPresent));
  return element;
}

/** An attribute whose value is a function is an event listener. Attributes and children that are null or false are omitted. */
export function createElement(tag, attributes = {}, ...children) {
  return fillElement(document.createElement(tag), attributes, children);
}

export function createSvgElement(tag, attributes = {}, ...children) {
  return fillElement(document.createElementNS("http://www.w3.org/2000/svg", tag), attributes, children);
}

const focusedKeys = new WeakMap();

/** Replaces the children of parent. The focus moves to the new element with the same data-key, or waits on parent for one. */
export function replaceChildren(parent, ...children) {
  const hasFocus = parent.contains(document.activeElement);
  if (hasFocus && document.activeElement !== parent) {
    focusedKeys.set(parent, document.activeElement.dataset.key);
  }
  parent.replaceChildren(...children.flat().filter(isPresent));
  if (hasFocus) {
    parent.tabIndex = -1;
    const successor = parent.querySelector(`[data-key="${CSS.escape(focusedKeys.get(parent))}"]`);
    (successor ?? parent).focus({ preventScroll: true });
  }
}

/** Replaces the children only if their text differs, because a screen reader announces every replacement. */
export function replaceAnnouncedChildren(parent, children) {
  const presentChildren = children.flat().filter(isPresent);
  if (presentChildren.map((child) => child.textContent).join("") !== parent.textContent) {
    replaceChildren(parent, presentChildren);
  }
}

const renderedInputs = new WeakMap();

/** Reports whether an input differs from the last call for this element. A large graph is too slow to redraw for each progress report. */
export function isOutdated(element, inputs) {
  const previous = renderedInputs.get(element);
  renderedInputs.set(element, inputs);
  return previous?.length !== inputs.length || inputs.some((input, i) => input !== previous[i]);
}

/** Shows the element with this text, or hides it if there is none. */
export function showText(element, text) {
  element.hidden = !text;
  if (element.textContent !== (text || "")) {
    element.textContent = text || "";
  }
}

/** Leaves an equal value alone, because assigning it would move the caret. */
export function setValue(field, value) {
  if (field.value !== value) {
    field.value = value;
  }
}

export function markPressed(group, value) {
  for (const button of group.children) {
    button.ariaPressed = button.value === value;
  }
}
