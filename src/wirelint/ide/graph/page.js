"use strict";
// Zooming, panning and focus. In a VS Code preview it also reports clicks, and keeps its view across edits.

const SMALLEST_READABLE = 0.6, LEAST_ZOOM = 0.02, MOST_ZOOM = 3, ZOOM_STEP = 1.25;
// Dimming repaints every arrow, which is slow in a large picture.
const MOST_ARROWS_TO_DIM = 600;

const editor = typeof acquireVsCodeApi === "function" ? acquireVsCodeApi() : undefined;
const view = { title: document.title, zoom: undefined, showsData: true, listsFindings: !editor };
if (editor?.getState()?.title === view.title) Object.assign(view, editor.getState());
const pane = document.querySelector("main");
const drawing = pane.querySelector("svg");
const size = drawing.viewBox.baseVal;
const dataToggle = document.getElementById("show-data");
const findings = document.getElementById("findings");
const canDim = drawing.querySelectorAll(".arrow").length <= MOST_ARROWS_TO_DIM;

function remember(changes) {
  Object.assign(view, changes);
  editor?.setState(view);
}

function zoomToFit() {
  return Math.min((pane.offsetWidth - 2) / size.width, (pane.offsetHeight - 2) / size.height, 1.2);
}

function resize() {
  const zoom = view.zoom ?? Math.max(zoomToFit(), SMALLEST_READABLE);
  drawing.setAttribute("width", size.width * zoom);
  drawing.setAttribute("height", size.height * zoom);
}

/** What is at the point stays there. */
function zoomBy(factor, x = innerWidth / 2, y = innerHeight / 2) {
  const before = drawing.getBoundingClientRect();
  remember({ zoom: Math.min(Math.max((before.width / size.width) * factor, LEAST_ZOOM), MOST_ZOOM) });
  resize();
  const after = drawing.getBoundingClientRect();
  const growth = after.width / before.width;
  pane.scrollBy(after.left + (x - before.left) * growth - x, after.top + (y - before.top) * growth - y);
}

function highlight(box) {
  for (const arrow of drawing.querySelectorAll(".near")) arrow.classList.remove("near");
  drawing.classList.toggle("has-focus", canDim && Boolean(box));
  if (!box) return;
  for (const arrow of drawing.querySelectorAll(`[data-from="${box.id}"], [data-to="${box.id}"]`)) {
    arrow.classList.add("near");
  }
}

function follow(event) {
  const link = event.target.closest("[data-line]");
  if (!link) return;
  const box = document.getElementById(link.dataset.box ?? "");
  box?.scrollIntoView({ block: "center", inline: "center" });
  box?.focus();
  editor?.postMessage({ line: Number(link.dataset.line), column: Number(link.dataset.column) });
}

document.addEventListener("click", follow);
document.addEventListener("keydown", (event) => event.key === "Enter" && follow(event));
document.addEventListener("focusin", (event) => highlight(event.target.closest(".box")));
document.addEventListener("focusout", () => highlight(null));
document.addEventListener("pointerover", (event) => {
  highlight(event.target.closest(".box") ?? (document.hasFocus() ? document.activeElement.closest(".box") : null));
});
document.documentElement.addEventListener("pointerleave", () => highlight(null));
document.getElementById("zoom-in").addEventListener("click", () => zoomBy(ZOOM_STEP));
document.getElementById("zoom-out").addEventListener("click", () => zoomBy(1 / ZOOM_STEP));
document.getElementById("zoom-fit").addEventListener("click", () => {
  remember({ zoom: zoomToFit() < SMALLEST_READABLE ? zoomToFit() : undefined });
  resize();
});
pane.addEventListener("wheel", (event) => {
  if (!event.ctrlKey && !event.metaKey) return;
  event.preventDefault();
  zoomBy(Math.exp(-event.deltaY / 300), event.clientX, event.clientY);
});
pane.addEventListener("pointermove", (event) => {
  if (event.pointerType === "mouse" && event.buttons === 1) pane.scrollBy(-event.movementX, -event.movementY);
});
pane.addEventListener("scroll", () => remember({ scroll: [pane.scrollLeft, pane.scrollTop] }));

if (dataToggle) {
  const apply = () => drawing.classList.toggle("hides-data", !dataToggle.checked);
  dataToggle.checked = view.showsData;
  apply();
  dataToggle.addEventListener("change", () => {
    remember({ showsData: dataToggle.checked });
    apply();
  });
}
if (findings) {
  findings.open = view.listsFindings;
  findings.addEventListener("toggle", () => remember({ listsFindings: findings.open }));
}
resize();
new ResizeObserver(resize).observe(pane, { box: "border-box" });
if (view.scroll) pane.scrollTo(...view.scroll);
else drawing.querySelector(".terminal").scrollIntoView({ block: "nearest", inline: "center" });
