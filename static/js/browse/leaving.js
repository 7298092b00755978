// Leaving the viewer or a comparison.

/** By Back if a list led here, so that it is as it was left. */
export function leaveFor(listUrl) {
  const from = document.referrer && new URL(document.referrer);
  const isList = from && from.origin === location.origin && from.pathname.startsWith("/l/");
  if (isList && history.length > 1) history.back();
  else location.assign(listUrl);
}
