// What the browser keeps from page to page, apart for each account and library.

const scope = document.querySelector('meta[name="storage-scope"]').content;

function kept(storage, name, absent) {
  const key = `${scope} ${name}`;
  return {
    get: () => JSON.parse(storage.getItem(key)) ?? structuredClone(absent),
    set: (value) => (value === null ? storage.removeItem(key) : storage.setItem(key, JSON.stringify(value))),
  };
}

export const keptInTab = (name, absent = null) => kept(sessionStorage, name, absent);
export const keptInBrowser = (name, absent = null) => kept(localStorage, name, absent);
