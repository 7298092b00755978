// Talking to the server. A failure throws an Error whose message is fit to show,
// with the `status` and any fields of the answer.

export const csrfToken = document.querySelector('meta[name="csrf-token"]').content;
// On Back, the browser shows the page as it first came, however old that is.
export const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
export const UNREACHABLE = "The server cannot be reached. Check the connection and try again.";

// The most that a browser goes on sending once its page has closed is 64 kB.
const KEEPALIVE_BYTES = 60_000;
const RETRY_MS = 1000;

function parsed(body) {
  try {
    return JSON.parse(body);
  } catch {
    return {};
  }
}

export function failure(status, body) {
  const usual = {
    403: "You are not allowed to do that. Reload the page if you should be.",
    404: "That is no longer there.",
    413: "It is larger than the server accepts.",
  };
  return parsed(body).message ?? usual[status] ?? `The server could not do that (error ${status}).`;
}

export async function request(url, options = {}) {
  const headers = { "X-CSRFToken": csrfToken, "X-Requested-With": "fetch", ...options.headers };
  const response = await fetch(url, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
  });
  if (response.redirected) throw new Error("You have been signed out. Reload the page to sign in.");
  if (response.ok) return response;
  const [{ status }, body] = [response, await response.text()];
  throw Object.assign(new Error(), parsed(body), { message: failure(status, body), status });
}

export const getJson = async (url, options) => (await request(url, options)).json();
export const getText = async (url, options) => (await request(url, options)).text();

/** Names one action, so that the server does it once however often it is sent. */
export const newKey = () => crypto.getRandomValues(new Uint32Array(4)).join("-");

/** `fields` is FormData or an object, in which an array gives a field several values. */
export async function post(url, fields = {}, key = newKey()) {
  const body = new URLSearchParams();
  for (const [name, values] of fields instanceof FormData ? fields : Object.entries(fields)) {
    for (const value of [values].flat()) body.append(name, value);
  }
  const keepalive = String(body).length < KEEPALIVE_BYTES;
  const options = { method: "POST", body, keepalive, headers: { "Idempotency-Key": key } };
  return getJson(url, options).catch(async (error) => {
    if (error.message !== UNREACHABLE) throw error;
    // Perhaps only the answer was lost.
    await new Promise((resolve) => setTimeout(resolve, RETRY_MS));
    return getJson(url, options);
  });
}

let queue = Promise.resolve();
let waiting = 0;

/** Runs tasks one at a time, so that quick changes reach the server in the order they were made. */
export function inTurn(task, { writes = true } = {}) {
  waiting += writes;
  const result = queue.then(() => {
    waiting -= writes;
    return task();
  });
  queue = result.catch(() => {});
  return result;
}

addEventListener("beforeunload", (event) => waiting && event.preventDefault());

export function withParams(url, params) {
  const address = new URL(url, location.href);
  for (const [name, value] of Object.entries(params)) address.searchParams.set(name, value);
  return address.pathname + address.search;
}
