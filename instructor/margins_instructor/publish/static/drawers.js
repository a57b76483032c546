// On a narrow screen Furo has two drawers, which only a pointer can open and close.

for (const [id, selector, name] of [
  ["__navigation", ".sidebar-drawer", "Lessons and search"],
  ["__toc", ".toc-drawer", "On this page"],
]) {
  const toggle = document.getElementById(id);
  const drawer = document.querySelector(selector);
  const openers = [...document.querySelectorAll(`label[for="${id}"]:not(.overlay)`)].map(asButton);

  function asButton(label) {
    const button = document.createElement("button");
    button.className = `${label.className} margin-opener`;
    button.setAttribute("aria-label", name);
    button.setAttribute("aria-expanded", toggle.checked);
    button.append(...label.children);
    label.replaceWith(button);
    return button;
  }

  function setOpen(open) {
    toggle.checked = open;
    for (const opener of openers) opener.setAttribute("aria-expanded", open);
  }

  for (const opener of openers) {
    opener.addEventListener("click", () => {
      setOpen(!toggle.checked);
      if (toggle.checked) drawer.querySelector("a")?.focus({ preventScroll: true });
    });
  }
  toggle.addEventListener("change", () => setOpen(toggle.checked));
  drawer.addEventListener("click", ({ target }) => {
    if (target.closest("a")) setOpen(false);
  });
  drawer.addEventListener("keydown", ({ key }) => {
    if (key !== "Escape" || !toggle.checked) return;
    openers.find((opener) => opener.offsetParent)?.focus();
    setOpen(false);
  });
  // An open drawer covers the page, and would hide the focus.
  document.addEventListener("focusin", ({ target }) => {
    if (!drawer.contains(target) && !openers.includes(target)) setOpen(false);
  });
}
