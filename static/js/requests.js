// Talking to the server. A failure throws an Error whose message is fit to show.

export const csrfToken = document.querySelector('meta[name="csrf-token"]').content;
// On Back, the browser shows the page as it first came, however old that is.
export const cameBack = performance.getEntriesByType("navigation")[0]?.type === "back_forward";
export const UNREACHABLE = "The server cannot be reached. Check the connection and try again.";

export function failure(status, body) {
  try {
    return JSON.parse(body).message;
  } catch {
    if (status === 403) return "You are not allowed to do that. Reload the page if you should be.";
    if (status === 404) return "That is no longer there.";
    if (status === 413) return "It is larger than the server accepts.";
    return `The server could not do that (error ${status}).`;
  }
}

export async function request(url, options = {}) {
  const headers = { "X-CSRFToken": csrfToken, "X-Requested-With": "fetch" };
  const response = await fetch(url, { ...options, headers }).catch((error) => {
    throw error.name === "AbortError" ? error : new Error(UNREACHABLE);
  });
  if (response.redirected) throw new Error("You have been signed out. Reload the page to sign in.");
  if (!response.ok) throw new Error(failure(response.status, await response.text()));
  return response;
}

export const getJson = async (url, options) => (await request(url, options)).json();
export const getText = async (url, options) => (await request(url, options)).text();

/** `fields` is FormData or an object, in which an array gives a field several values. */
export async function post(url, fields = {}) {
  let body = fields;
  if (!(fields instanceof FormData)) {
    body = new URLSearchParams();
    for (const [name, values] of Object.entries(fields)) {
      for (const value of [values].flat()) body.append(name, value);
    }
  }
  return getJson(url, { method: "POST", body });
}

export function withParams(url, params) {
  const address = new URL(url, location.href);
  for (const [name, value] of Object.entries(params)) address.searchParams.set(name, value);
  return address.pathname + address.search;
}
