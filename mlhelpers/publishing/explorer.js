// Explorers with no kernel. Each has one frame for each combination of control values, with the last control changing fastest.
addEventListener("DOMContentLoaded", () => {
  for (const [explorerIndex, explorer] of document.querySelectorAll(".explorer").entries()) {
    const frames = JSON.parse(explorer.dataset.frames);
    const controls = [...explorer.querySelectorAll("input, select")];
    const panels = [...explorer.querySelectorAll("img")];
    const caption = explorer.querySelector("[role=status]");

    // Preload every frame when a control first gets the focus or the pointer.
    const images = [];
    const sources = new Set(frames.flatMap((frame) => frame.sources));
    const preloadFrames = () => images.length || sources.forEach((src) => images.push(Object.assign(new Image(), { src })));
    for (const event of ["focusin", "pointerover"]) explorer.firstElementChild.addEventListener(event, preloadFrames);

    explorer.addEventListener("input", () => {
      let frameIndex = 0;
      for (const control of controls) {
        if (control.options) {
          frameIndex = frameIndex * control.options.length + control.selectedIndex;
        } else {
          const labels = JSON.parse(control.dataset.labels);
          frameIndex = frameIndex * labels.length + control.valueAsNumber;
          control.nextElementSibling.value = control.ariaValueText = labels[control.valueAsNumber];
        }
      }
      const frame = frames[frameIndex];
      panels.forEach((panel, index) => (panel.src = frame.sources[index]));
      [panels[0].alt, caption.textContent] = [frame.alt, frame.caption];
    });

    // The speaker view shows the deck in a frame, inside a window that the audience's window opened.
    explorer.addEventListener("input", () => {
      if (window !== top) top.opener?.postMessage({ explorerIndex, values: controls.map(({ value }) => value) }, "*");
    });
    addEventListener("message", ({ data, source }) => {
      if (data?.explorerIndex !== explorerIndex || source?.top.opener !== window) return;
      controls.forEach((control, index) => (control.value = data.values[index]));
      explorer.dispatchEvent(new Event("input"));
    });

    panels[0].addEventListener("error", () => {
      caption.textContent = "This image is missing. Keep the directory “frames” beside this page.";
    });

    // In a deck, the arrows move the control, and a clicker still turns the slide.
    explorer.addEventListener("keydown", (event) => {
      if (window.Reveal && [" ", "PageUp", "PageDown"].includes(event.key)) {
        event.preventDefault();
        event.target.blur();
      } else {
        event.stopPropagation();
      }
    });
  }
});
