// The two menus, and folded tables in print.
const contents = document.getElementById("contents");
const wide = matchMedia("(min-width: 1200px)");
contents.open = wide.matches;
wide.addEventListener("change", () => (contents.open = wide.matches));

document.addEventListener("click", ({ target, isTrusted }) => {
  if (!isTrusted) return;
  if (!chooser.contains(target)) chooser.open = false;
  if (!wide.matches && !target.closest("#contents summary")) contents.open = false;
});

let unfolded = [];
addEventListener("beforeprint", () => {
  unfolded = [...document.querySelectorAll("main details:not([open])")];
  for (const details of unfolded) details.open = true;
});
addEventListener("afterprint", () => {
  for (const details of unfolded) details.open = false;
});
