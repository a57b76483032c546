// After Shift+Enter a notebook scrolls to the next cell, before the widget is there to be seen.
// `block` is where to put the widget, as for scrollIntoView.
function revealIfJustRun(element, block) {
  requestAnimationFrame(() => {
    const justRun = element.closest(".jp-Cell:has(+ .jp-mod-active)");
    if (justRun && element.getBoundingClientRect().top < innerHeight) element.scrollIntoView({ block });
  });
}
