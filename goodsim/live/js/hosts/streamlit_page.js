// All that the scripts know of Streamlit's page. None of it is Streamlit's public interface, so a release may change it:
// tests/browser/test_streamlit_page.py checks that each of these selectors still matches.

const SELECTORS = {
  connectedApp: "[data-testid=stApp][data-test-connection-state=CONNECTED]",
  idleApp: "[data-testid=stApp][data-test-script-state=notRunning]",
  headers: "[data-testid=stSidebarHeader], [data-testid=stHeader]",
  pageLink: "[data-testid=stPageLink-NavLink]",
  closedFold: "[data-testid=stPopoverButton][aria-expanded=false], [data-testid=stExpander] details:not([open]) > summary",
  staleSliders: "[class*=st-key-live-][class*=-controls][data-stale=true]",
  plotlyView: "[class*=st-key-view-]",
  lessonPicture: ".st-key-lesson-picture",
  sideBySide: ".st-key-side-by-side",
};

// The attributes that change with the connection, the run, and what a run has yet to draw again.
export const STATE_ATTRIBUTES = ["data-test-connection-state", "data-test-script-state", "data-stale"];

export const isConnected = () => Boolean(document.querySelector(SELECTORS.connectedApp));
export const isScriptIdle = () => Boolean(document.querySelector(SELECTORS.idleApp));
export const areSlidersStale = () => Boolean(document.querySelector(SELECTORS.staleSliders));
export const containerOf = (key) => document.querySelector(`.st-key-${key}`);

// An event's target may be the document, which has no `closest`.
export const isInHeader = (target) => Boolean(target.closest?.(SELECTORS.headers));
export const opensFold = (target) => Boolean(target.closest?.(SELECTORS.closedFold));
export const pageLinkPath = (target) => target.closest?.(SELECTORS.pageLink)?.getAttribute("href");
export const plotlyViewOf = (target) => target.closest?.(SELECTORS.plotlyView);

// Python can put no class on a container, so a view takes the classes by which lesson.css knows where it stands.
export function markLessonContainers(root) {
  root.classList.toggle("gs-in-picture", Boolean(root.closest(SELECTORS.lessonPicture)));
  root.classList.toggle("gs-in-side-by-side", Boolean(root.closest(SELECTORS.sideBySide)));
}
