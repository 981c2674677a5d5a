// Coding by keyboard. A key that is held down, or pressed while the next post is on its way, must not code that post.
const form = document.getElementById("coding");
let leaving = false;
addEventListener("pageshow", () => (leaving = false));
form?.addEventListener("submit", (event) => {
  const chosen = event.submitter?.name === "none" || form.querySelector(":checked");
  if (leaving || !chosen) event.preventDefault();
  else leaving = true;
});
addEventListener("keydown", (event) => {
  if (event.ctrlKey || event.metaKey || event.altKey || event.target.type === "search") return;
  const key = event.key.length === 1 ? event.key.toLowerCase() : event.key;
  const control =
    key === "Enter" && !event.target.closest("a, button")
      ? document.getElementById("save")
      : [...document.querySelectorAll("[data-key]")].find((each) => each.dataset.key === key);
  if (!control) return;
  event.preventDefault();
  if (leaving || event.repeat) return;
  control.click();
  if (control.type === "radio") form.requestSubmit();
});
