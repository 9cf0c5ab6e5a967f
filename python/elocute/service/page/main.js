// Starts the two tabs and switches between them.
import * as live from "./live.js";
import * as practice from "./practice.js";

const tabs = document.querySelectorAll("[role=tab]");
for (const chosen of tabs) {
  chosen.onclick = () => {
    if (chosen.getAttribute("aria-selected") === "true") return;
    // The microphone is never left on in a tab that cannot be seen.
    practice.stop();
    live.stop();
    for (const tab of tabs) {
      tab.setAttribute("aria-selected", tab === chosen);
      document.getElementById(tab.getAttribute("aria-controls")).hidden = tab !== chosen;
    }
  };
}
