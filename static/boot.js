// Runs before the first paint, so that the reader's theme does not flash.
document.documentElement.classList.add("js");
try {
  const theme = localStorage.getItem("driftpress-theme");
  if (theme) document.documentElement.dataset.theme = theme;
} catch {
  // Storage may be forbidden; the system's theme then applies.
}

// Without scripts, offline.html finds its page with :has(:target). That rule has
// the browser search the whole document at each change, even when it cannot match.
if ("offline" in document.documentElement.dataset) {
  const [sheet] = document.styleSheets;
  const at = [...sheet.cssRules].findIndex(rule => rule.selectorText?.includes(":has(:target)"));
  if (at >= 0) sheet.deleteRule(at);
}
