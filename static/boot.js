// Runs before the first paint, so that the reader's theme does not flash.
document.documentElement.classList.add("js");
try {
  const theme = localStorage.getItem("driftpress-theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Storage may be forbidden; the system's theme then applies.
}
