// Feeds a video element the converted segments around where it plays. The server makes each on demand.

const AHEAD = 4;
const Source = window.MediaSource ?? window.ManagedMediaSource;
const next = (target, name) => new Promise((resolve) => target.addEventListener(name, resolve, { once: true }));

async function fetchSegment(url, signal) {
  const response = await fetch(url, { signal, headers: { "X-Requested-With": "fetch" } });
  if (!response.ok) throw new Error("This part of the video could not be converted. Its file is offline or damaged.");
  return response.arrayBuffer();
}

/** Runs until `stopped` is aborted, or fails with a message for the user. */
export async function feed(video, moment, stopped) {
  const { segments, convertedType } = video.dataset;
  const [count, length, duration] = ["count", "length", "duration"].map((name) => Number(video.dataset[name]));
  if (!Source?.isTypeSupported(convertedType)) throw new Error("This browser cannot play the video. Download it instead.");
  const source = new Source();
  // Safari on a phone asks for this.
  video.disableRemotePlayback = true;
  video.src = URL.createObjectURL(source);
  await next(source, "sourceopen");
  URL.revokeObjectURL(video.src);
  const buffer = source.addSourceBuffer(convertedType);
  source.duration = duration;
  video.currentTime = moment;

  const current = () => Math.min(Math.floor(video.currentTime / length), count - 1);
  // Asked of the buffer each time, as the browser drops what it has no room for.
  const has = (number) => {
    const [start, end] = [number * length, number === count - 1 ? duration : (number + 1) * length];
    const slack = (end - start) / 10;
    return Array.from(buffer.buffered).some((_, at) => buffer.buffered.start(at) <= start + slack && buffer.buffered.end(at) >= end - slack);
  };
  const wanted = () => Array.from({ length: Math.min(AHEAD, count - current()) }, (_, step) => current() + step).find((one) => !has(one));

  let asked = null;
  let wake = () => {};
  const reconsider = () => {
    if (asked && (stopped.aborted || asked.number !== wanted())) asked.request.abort();
    wake();
  };
  for (const name of ["timeupdate", "seeking", "waiting"]) video.addEventListener(name, reconsider, { signal: stopped });
  stopped.addEventListener("abort", reconsider);

  while (!stopped.aborted) {
    const number = wanted();
    if (number === undefined) {
      if (current() + AHEAD >= count && source.readyState === "open") source.endOfStream();
      await new Promise((resolve) => (wake = resolve));
      continue;
    }
    asked = { number, request: new AbortController() };
    const data = await fetchSegment(`${segments}${number}`, asked.request.signal).catch((error) => {
      if (error.name !== "AbortError") throw error;
    });
    asked = null;
    if (!data || stopped.aborted) continue;
    buffer.appendBuffer(data);
    await next(buffer, "updateend");
    if (!stopped.aborted && (video.error || !has(number))) throw new Error("This part of the video cannot be played.");
  }
}
