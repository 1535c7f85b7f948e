// A grader's marks: kept in the browser's localStorage as they are made, and exported as CSV.
"use strict";

// Each mark has a key of its own, so that two tabs never overwrite each other's work. The key includes the version of
// the answer, so a newer answers.html finds the marks that still apply, and no others.
class MarkStore {
  constructor(assignmentName) {
    this.prefix = `mlhelpers ${assignmentName} `;
    this.cache = new Map();
    this.isPersistent = true;
    this.set("probe", 1);
  }

  get(key) {
    if (!this.cache.has(key)) {
      try {
        this.cache.set(key, JSON.parse(localStorage.getItem(this.prefix + key)));
      } catch {
        this.cache.set(key, null);
      }
    }
    return this.cache.get(key);
  }

  set(key, value) {
    this.cache.set(key, value);
    try {
      if (value === null) localStorage.removeItem(this.prefix + key);
      else localStorage.setItem(this.prefix + key, JSON.stringify(value));
    } catch {
      this.isPersistent = false; // it is full, or the browser forbids it
    }
  }

  // Call this when another tab has changed `storageKey`.
  invalidate(storageKey) {
    if (storageKey?.startsWith(this.prefix)) this.cache.delete(storageKey.slice(this.prefix.length));
  }
}

// A cell that a spreadsheet would evaluate gets an apostrophe, which `grade` removes.
function formatCsvCell(value) {
  const text = String(value).replace(/^(?=\s*[=+\-@])/, "'");
  return `"${text.replaceAll('"', '""')}"`;
}

function downloadCsv(fileName, columns, records) {
  const rows = [columns, ...records.map((record) => columns.map((column) => record[column]))];
  const text = rows.map((row) => row.map(formatCsvCell).join(",") + "\r\n").join("");
  const href = URL.createObjectURL(new Blob(["\ufeff", text], { type: "text/csv" }));
  Object.assign(document.createElement("a"), { href, download: fileName }).click();
}
