// The course's JupyterLab extension. It imports nothing, so it needs no build step: this file is its source.
(() => {
  const WIDGET_MIME_TYPE = "application/vnd.jupyter.widget-view+json";
  const STATIC_OUTPUT = /^<img alt=|^<p class="mlhelpers-practice-notice"/; // of an explorer, or of `ml.practice`
  const ANSWER_PLACEHOLDER = "YOUR ANSWER HERE";
  const RESTART_INSTRUCTIONS =
    "<p><i>This explorer is asleep. To get its controls back, click its cell and choose " +
    "<b>Kernel → Restart Kernel and Run up to Selected Cell</b>.</i></p>";

  // JupyterLab's own autosave waits two minutes, and Shut Down saves nothing.
  function saveWhileTyping(context) {
    // Concurrent saves would each report the other as an external change to the file, so they are queued.
    const saveNow = context.save.bind(context);
    let queue = Promise.resolve();
    context.save = () => (queue = queue.then(saveNow, saveNow));

    let isScheduled = false;
    async function scheduleSave() {
      if (isScheduled) return;
      isScheduled = true;
      await new Promise((resolve) => setTimeout(resolve, 300));
      await Promise.allSettled([queue]);
      isScheduled = false;
      if (context.isDisposed || !context.model.dirty || !context.contentsModel.writable) return;
      context.save().catch(() => {}); // JupyterLab has already told the user
    }
    context.model.contentChanged.connect(scheduleSave);
    scheduleSave();
  }

  // An explorer's output holds a widget and a static image. Without its kernel, the widget shows an error.
  async function showStaticImages(context, kernel) {
    const explorers = [];
    for (const cell of context.model.cells) {
      for (let index = 0; index < (cell.outputs?.length ?? 0); index++) {
        const output = cell.outputs.get(index);
        if (output.data[WIDGET_MIME_TYPE] && STATIC_OUTPUT.test(output.data["text/html"])) {
          explorers.push({ outputs: cell.outputs, index, output, id: output.data[WIDGET_MIME_TYPE].model_id });
        }
      }
    }
    const reply = explorers.length && (await kernel?.requestCommInfo({ target_name: "jupyter.widget" }));
    for (const { outputs, index, output, id } of explorers) {
      if (reply?.content?.comms?.[id] || outputs.get(index) !== output) continue; // live, or executed again
      const staticOutput = output.toJSON();
      delete staticOutput.data[WIDGET_MIME_TYPE];
      const html = [staticOutput.data["text/html"]].flat().join("");
      staticOutput.data["text/html"] = html + (html.startsWith("<img") ? RESTART_INSTRUCTIONS : "");
      outputs.set(index, staticOutput);
    }
  }

  async function watchExplorers(context) {
    const session = context.sessionContext;
    session.statusChanged.connect((_, status) => {
      if (["restarting", "autorestarting", "dead"].includes(status)) showStaticImages(context, null);
    });
    await session.ready;
    await showStaticImages(context, session.session?.kernel);
  }

  // Outside a cell's editor nearly every key is a command: "r" makes the cell raw, and "x" cuts it.
  function keepKeyInControl(event) {
    if (!event.target.closest(".mlhelpers-explorer") || event.ctrlKey || event.metaKey) return;
    const runsCell = event.key === "Enter" && (event.shiftKey || event.altKey);
    const changesSlide = document.body.dataset.jpDeckMode && [" ", "PageUp", "PageDown"].includes(event.key);
    if (!runsCell && !changesSlide && event.key !== "Escape") event.stopPropagation();
  }

  // A click on a slider's track or label leaves the focus on the cell, which would then get the keys.
  function focusSliderHandle(event) {
    if (event.target.closest(".widget-readout")) return; // it is editable
    const handle = event.target.closest(".mlhelpers-explorer .widget-slider")?.querySelector(".noUi-handle");
    if (handle) addEventListener("mouseup", () => handle.focus({ preventScroll: true }), { once: true, capture: true });
  }

  // A double click shows a Markdown cell's source but stays in command mode, where typing runs commands.
  function editMarkdownCell(app, event) {
    const notebook = app.shell.currentWidget?.content;
    const cell = notebook?.activeCell;
    if (cell?.model.type !== "markdown" || cell.rendered || !event.composedPath().includes(cell.node)) return;
    if (event.target.closest(".cm-editor")) return; // the double click selects a word
    notebook.mode = "edit";
    cell.editor.focus();
    if (cell.model.sharedModel.getSource() === ANSWER_PLACEHOLDER) {
      cell.editor.setSelection({ start: { line: 0, column: 0 }, end: { line: 0, column: ANSWER_PLACEHOLDER.length } });
    }
  }

  // A slide is laid out for 1280 × 720, and magnified to fill the screen. Its heading and captions are in the metadata.
  const DECK_STYLE = `
    body[data-jp-deck-mode="presenting"] .jp-Cell.jp-deck-mod-onscreen {
      zoom: var(--deck-zoom);
      &[data-heading]::before, &[data-caption]::after { display: block; font-family: var(--jp-content-font-family) }
      &[data-heading]::before { content: attr(data-heading); font-size: 32px; margin: 0 0 8px 6px; background: none }
      &[data-caption]::after {
        content: attr(data-caption); font-size: 22px; line-height: 1.3;
        margin: 6px; padding-left: 0.7em; border-left: 5px solid #56b4e9;
      }
      &[data-hide-code] .jp-Cell-inputWrapper { display: none }
      .jp-OutputArea img { max-height: 370px; object-fit: contain; object-position: left }
    }`;

  function decorateSlides(app) {
    document.body.style.setProperty("--deck-zoom", Math.min(innerWidth / 1280, innerHeight / 720));
    for (const panel of app.shell.widgets("main")) {
      for (const cell of panel.context?.model.cells ? panel.content.widgets : []) {
        const metadata = cell.model.getMetadata("slideshow") ?? {};
        for (const name of ["heading", "caption", "hide_code"]) {
          const attribute = `data-${name.replace("_", "-")}`;
          if (metadata[name]) cell.node.setAttribute(attribute, metadata[name]);
          else cell.node.removeAttribute(attribute);
        }
      }
    }
  }

  // While a cell has the focus, JupyterLab's own use of the arrows would swallow some presses.
  const DECK_COMMANDS = { ArrowRight: "deck:forward", ArrowDown: "deck:forward", ArrowLeft: "deck:back", ArrowUp: "deck:back" };
  function changeSlide(app, event) {
    if (!document.body.dataset.jpDeckMode || !event.target.matches(".jp-Cell") || !DECK_COMMANDS[event.key]) return;
    event.preventDefault();
    event.stopImmediatePropagation();
    app.commands.execute(DECK_COMMANDS[event.key]);
  }

  // The deck saves its mode as a setting, so a tab that was closed while presenting would reopen as a presentation.
  function stopRestoredPresentation(app) {
    let isRequested = false;
    app.commands.commandExecuted.connect((_, { id }) => (isRequested ||= ["deck:start", "deck:toggle"].includes(id)));
    new MutationObserver(() => {
      // Starting takes the deck a second, and a stop during that time is lost.
      if (document.body.dataset.jpDeckMode) setTimeout(() => isRequested || app.commands.execute("deck:stop"), 1500);
    }).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
  }

  function activate(app) {
    stopRestoredPresentation(app);
    addEventListener("keydown", (event) => changeSlide(app, event), { capture: true });
    document.head.append(Object.assign(document.createElement("style"), { textContent: DECK_STYLE }));
    new MutationObserver(() => decorateSlides(app)).observe(document.body, { attributeFilter: ["data-jp-deck-mode"] });
    addEventListener("resize", () => decorateSlides(app));

    const options = JSON.parse(document.getElementById("jupyter-config-data").textContent);
    const watchedContexts = new WeakSet();
    app.shell.node.addEventListener("keydown", keepKeyInControl);
    app.shell.node.addEventListener("mousedown", focusSliderHandle, { capture: true });
    app.shell.node.addEventListener("dblclick", (event) => editMarkdownCell(app, event));
    app.shell.layoutModified?.connect(() => {
      for (const { context } of app.shell.widgets("main")) {
        if (!context || watchedContexts.has(context)) continue;
        watchedContexts.add(context);
        context.ready.then(() => {
          if (options.saveWhileTyping) saveWhileTyping(context); // set by `mlhelpers lab`
          if (context.model.cells) watchExplorers(context);
        });
      }
    });
  }

  // The interface that JupyterLab requires of a prebuilt extension.
  const plugin = { id: "mlhelpers:study", autoStart: true, activate };
  window._JUPYTERLAB ??= {};
  window._JUPYTERLAB.mlhelpers = { init() {}, get: async () => () => ({ __esModule: true, default: plugin }) };
})();
