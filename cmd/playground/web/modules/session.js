// Keeps the document across a reload. The address holds its link, but lags behind it: the backend computes the link,
// and browsers limit how often the address may change. So the tab's session storage receives the document itself.
import { addRenderer, store } from "#store.js";

const addressDelayMs = 400;
const storageKey = `tggsolve ${location.pathname}`;

let addressTimer = null;

export const formatUrl = (link) => new URL(`#${link}`, location.href).href;

/** Returns the tab's previous document, if any. isCurrent means that the address names nothing newer. */
export function loadSession() {
  try {
    const { hash, document } = JSON.parse(sessionStorage.getItem(storageKey));
    const isReload = performance.getEntriesByType("navigation")[0]?.type === "reload";
    return { document, isCurrent: isReload || hash === location.hash };
  } catch {
    return null; // there is none, or the browser forbids storage
  }
}

function saveSession() {
  try {
    sessionStorage.removeItem(storageKey); // so that an older document cannot return if this one is too large
    sessionStorage.setItem(storageKey, JSON.stringify({ hash: location.hash, document: store.document }));
  } catch {
    // The address still holds the document.
  }
}

/** This also replaces a damaged link that the user has entered. */
function scheduleAddressUpdate() {
  addressTimer ??= setTimeout(() => {
    addressTimer = null;
    const { link } = store.responses[0];
    if (link && location.hash !== `#${link}`) {
      history.replaceState(null, "", formatUrl(link));
    }
  }, addressDelayMs);
}

export function startSession() {
  addEventListener("pagehide", saveSession);
  addRenderer(scheduleAddressUpdate);
}
