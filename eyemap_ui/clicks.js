// A double click presses a button once. Its second half would press it again, or press whatever has taken its
// place, or close the dialog that the first half opened.
if (!window.eyemapClicks) {
  window.eyemapClicks = true;
  let beganOnButton = false;
  window.addEventListener("click", (event) => {
    if (event.detail === 1) {
      beganOnButton = Boolean(event.target.closest(".stButton, .stDownloadButton, .stFormSubmitButton, .stPopover"));
    } else if (event.detail > 1 && beganOnButton) {
      event.preventDefault();
      event.stopImmediatePropagation();
    }
  }, true);
}
