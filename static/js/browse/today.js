// Goes on to the same page for today, by the browser's calendar.

const now = new Date();
location.replace(`?day=${new Date(now - now.getTimezoneOffset() * 60_000).toISOString().slice(0, 10)}`);
