// The view of `ml.practice()`. A response travels in the message that submits it, so it cannot arrive incomplete.
const TEMPLATE = `
  <p class="heading"></p>
  <div class="question"></div>
  <div class="options"></div>
  <form>
    <label>Your answer <input autocomplete="off" autocapitalize="off" spellcheck="false"></label>
    <button class="check">Check</button>
    <button class="solution" type="button">I don't know</button>
    <button class="next" type="button">Next question</button>
  </form>
  <div class="feedback" role="status"></div>`;

function render({ model, el }) {
  el.classList.add("mlhelpers-practice", "tex2jax_ignore");
  el.dataset.lmSuppressShortcuts = "true"; // or JupyterLab would take the keys as commands
  el.innerHTML = TEMPLATE;
  const find = (selector) => el.querySelector(selector);
  const input = find("input");
  let displayedNumber = 0;

  const send = (action) => model.send({ action, number: displayedNumber, response: input.value });
  find("form").addEventListener("submit", (event) => (event.preventDefault(), send("submit")));
  find(".solution").addEventListener("click", () => send("solution"));
  find(".next").addEventListener("click", () => send("next"));
  // JupyterLab cancels the default action of Enter, so it is handled here. A held key would skip the solution.
  el.addEventListener("keydown", (event) => {
    if (event.key !== "Enter" || event.isComposing) return;
    event.preventDefault();
    const button = event.target === input ? find(input.readOnly ? ".next" : ".check") : event.target;
    if (!event.repeat) button.click();
  });

  function createOption(html, index) {
    const button = Object.assign(document.createElement("button"), { innerHTML: html, tabIndex: -1 });
    button.addEventListener("click", () => {
      if (!input.readOnly) input.value = String.fromCharCode(97 + index);
      input.focus();
    });
    return button;
  }

  function update() {
    const state = model.get("state");
    const [hadFocus, isOpen] = [el.contains(document.activeElement), state.status === "open"];
    if (state.number !== displayedNumber) {
      displayedNumber = state.number;
      input.value = "";
      find(".question").innerHTML = state.question;
      find(".options").replaceChildren(...state.options.map(createOption));
    }
    el.dataset.status = state.status;
    find(".heading").textContent = [`Question ${state.number}`, state.score].filter(Boolean).join(" · ");
    find(".feedback").innerHTML = state.feedback;
    input.readOnly = find(".check").hidden = find(".solution").hidden = !isOpen;
    find(".next").hidden = isOpen;
    if (hadFocus) {
      (isOpen ? input : find(".next")).focus();
      (isOpen ? el : find(".feedback")).scrollIntoView({ block: "nearest" });
    }
  }

  model.on("change:state", update);
  update();
}

export default { render };
