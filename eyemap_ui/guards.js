// Slips that only the browser can see. `largestMb` is the server's limit on an upload.
(largestMb) => {
  if (window.eyemapGuards) return;
  window.eyemapGuards = true;

  function swallow(event) {
    event.preventDefault();
    event.stopImmediatePropagation();
  }

  // A double click presses a button once. Its second half would press it again, or press whatever has taken its
  // place, or close the dialog that the first half opened.
  let beganOnButton = false;
  function pressOnce(event) {
    if (event.detail === 1) {
      beganOnButton = Boolean(event.target.closest(".stButton, .stDownloadButton, .stFormSubmitButton, .stPopover"));
    } else if (event.detail > 1 && beganOnButton) {
      swallow(event);
    }
  }

  // Streamlit would leave a file that is too large out and send the rest, and part of a visit would be scored.
  function allOrNone(event) {
    const files = event.dataTransfer?.files ?? event.target.files ?? [];
    const large = Array.from(files).find((file) => file.size > largestMb * 1e6);
    if (large) {
      swallow(event);
      if (event.target.files) event.target.value = "";
      alert(`${large.name} has ${Math.ceil(large.size / 1e6)} MB, and the limit is ${largestMb} MB, so nothing was ` +
        "opened. Export it in parts, or with fewer columns.");
    }
  }

  // A tab that is clicked while Streamlit opens another loses to that one. It is clicked again once the page is idle,
  // unless the user has moved on.
  let wantedTab = null;
  function noteTab(event) {
    wantedTab = event.type === "click" ? event.target.closest("[role=tab]") : null;
  }
  function openWantedTab() {
    const isIdle = document.querySelector("[data-test-script-state=notRunning]");
    if (isIdle && wantedTab?.isConnected && wantedTab.getAttribute("aria-selected") === "false") wantedTab.click();
  }

  for (const type of ["click", "pointerdown", "keydown"]) window.addEventListener(type, noteTab, true);
  setInterval(openWantedTab, 250);
  window.addEventListener("click", pressOnce, true);
  window.addEventListener("change", allOrNone, true);
  window.addEventListener("drop", allOrNone, true);
}
