// The marking tool. Only the current answer is in the DOM, so the size of the class does not slow it down.
const find = (id) => document.getElementById(id);
const create = (tag, properties, ...children) => {
  const element = Object.assign(document.createElement(tag), properties);
  element.append(...children);
  return element;
};
const round = (points) => Math.round(points * 100) / 100;
const EMPTY_MARK = { points: null, lines: [], comment: "" }; // a mark with no points is a draft

const { settings, tasks: allTasks, submissions } = JSON.parse(find("data").textContent);
const store = new MarkStore(settings.assignment);
for (const task of allTasks) {
  task.answers = submissions
    .filter(({ answers }) => Object.hasOwn(answers, task.name))
    .map((submission) => {
      const answer = submission.answers[task.name];
      const key = JSON.stringify([submission.student, task.name, answer.version]);
      return { ...answer, task, submission, key, isBlank: !answer.html && !answer.images.length };
    });
}
const tasks = allTasks.filter((task) => task.answers.length);
let [task, answers, answer] = [null, [], null];

// Marks

const getMark = (one) => store.get(one.key) ?? one.mergedMark ?? EMPTY_MARK;
const isMarked = (one) => getMark(one).points !== null;
const sumLines = (lines) => lines.reduce((total, number) => total + task.lines[number - 1].points, 0);
const listIdentical = () => task.answers.filter((one) => one !== answer && one.version === answer.version);

// Return null if the points were not given by these rubric lines: they were typed, or the rubric has changed.
function getLineData(one) {
  const { lines, rubricVersion = one.task.rubricVersion } = getMark(one);
  return rubricVersion === one.task.rubricVersion ? lines : null;
}
const getLines = (one) => getLineData(one) ?? [];

function saveMark(one, changes) {
  const { points, comment } = getMark(one);
  const metadata = { rubricVersion: task.rubricVersion, savedAt: new Date().toISOString(), isShared: false };
  const mark = { points, comment, lines: getLineData(one), ...metadata, ...changes };
  if (mark.points !== null) mark.points = round(Math.min(Math.max(mark.points, 0), task.points));
  store.set(one.key, mark);
}

function updateMark(changes) {
  saveMark(answer, changes);
  renderMark();
}

function getAdjustment() {
  return isMarked(answer) ? round(getMark(answer).points - Math.min(sumLines(getLines(answer)), task.points)) : 0;
}

function setPoints(lines, adjustment) {
  updateMark({ lines, points: Math.min(sumLines(lines), task.points) + adjustment });
}

function toggleLine(number) {
  if (number > task.lines.length) return;
  const lines = getLines(answer);
  const toggled = lines.includes(number) ? lines.filter((other) => other !== number) : [...lines, number];
  setPoints(toggled.sort((a, b) => a - b), getLineData(answer) ? getAdjustment() : 0);
}

// An answer that was marked by itself keeps its own mark. Points for a blank one were earned elsewhere in its notebook,
// so they are not shared.
function shareMark() {
  if (!isMarked(answer) && !answer.isBlank) return showMessage("Mark this answer first.");
  const { points, comment } = getMark(answer);
  const isException = answer.isBlank && points > 0;
  const shared = isException ? { points: 0, comment: "", lines: [] } : { points: points ?? 0, comment, lines: getLineData(answer) };
  const others = listIdentical().filter((one) => !isMarked(one) || getMark(one).isShared);
  for (const one of isException ? others : [answer, ...others]) saveMark(one, { ...shared, isShared: true });
  renderMark();
  showMessage(`Gave ${shared.points} to ${others.length} more.`);
}

function exportMarks() {
  const grader = find("grader").value.trim();
  if (!grader) {
    find("grader").focus();
    return showMessage("Type your name first. It goes into the file, and students do not see it.");
  }
  const marked = tasks.flatMap((one) => one.answers).filter((one) => store.get(one.key) && isMarked(one));
  if (!marked.length) return showMessage("You have marked nothing yet.");
  const records = marked.map((one) => {
    const mark = store.get(one.key);
    return {
      student: one.submission.student,
      task: one.task.name,
      points: mark.points,
      rubric_lines: mark.lines?.join(" ") ?? "",
      comment: mark.comment,
      grader,
      saved_at: mark.savedAt,
      assignment: settings.assignment,
      answer_version: one.version,
      rubric_version: mark.lines ? mark.rubricVersion : "",
    };
  });
  // With the time in its name, an export from another browser cannot overwrite marks that this one lacks.
  const time = new Date().toISOString().slice(0, 19).replace(/\D/g, "");
  const fileName = `marks-${settings.assignment.replace(/\.ipynb$/i, "")}-${grader}-${time}.csv`;
  downloadCsv(fileName, settings.columns, records);
  store.set("exportedAt", new Date().toISOString());
  renderProgress();
  showMessage(`Exported ${records.length} marks as ${fileName}. It belongs in the directory graders.`);
}

// Navigation

// Graders' parts are cut by the hash of the answer, so identical answers stay together and late ones move no other.
function listOwnAnswers(one) {
  const [part, partCount] = find("part").value.split("/").map(Number);
  return one.answers.filter(({ version }) => parseInt(version.slice(1, 9), 16) % partCount === part - 1);
}

function selectTask(selected, key) {
  [task, answers] = [selected, listOwnAnswers(selected)];
  renderTask();
  selectAnswer(answers.find((one) => one.key === key) ?? answers.find((one) => !isMarked(one)) ?? answers[0]);
}

function selectAnswer(selected) {
  answer = selected;
  store.set("position", { task: task.name, key: answer?.key });
  find("work").hidden = !answer;
  if (answer) renderAnswer();
  renderProgress();
  showMessage(answer ? "" : "Your part has no answers to this question.");
}

function moveBy(offset) {
  selectAnswer(answers.at((answers.indexOf(answer) + offset) % answers.length));
}

function showNextUnmarked() {
  if (!isMarked(answer)) return showMessage("This answer has no mark yet. Press 0 for no points, or → to skip it.");
  const index = answers.indexOf(answer);
  const next = [...answers.slice(index), ...answers.slice(0, index)].find((one) => !isMarked(one));
  if (next) return selectAnswer(next);
  const isFinished = tasks.every((one) => listOwnAnswers(one).every(isMarked));
  showMessage(isFinished ? "Everything is marked. Press E to export." : "This question is done. Press Q for the next.");
}

// Rendering. The HTML in the data was escaped when the page was written.

function showMessage(text) {
  find("message").textContent = text;
}

const createImage = (data) => create("img", { src: `data:image/png;base64,${data}`, alt: "An image from the notebook" });

function renderTask() {
  find("task").value = task.name;
  find("prompt").innerHTML = task.prompt;
  find("model").innerHTML = task.model;
  find("model-label").textContent = task.isAutomatic ? "The test" : "The model answer";
  find("adjustment-label").textContent = task.lines.length ? "Adjustment" : "Points";
  const createLine = ({ points, html }, index) => {
    const box = create("input", { type: "checkbox", onchange: () => toggleLine(index + 1) });
    const key = create("kbd", { textContent: index + 1, hidden: index > 8 });
    return create("label", {}, box, key, create("span", { innerHTML: html }), create("b", { textContent: points }));
  };
  find("lines").replaceChildren(...task.lines.map(createLine));
}

function renderAnswer() {
  const { submission } = answer;
  const name = find("show-names").checked ? `: ${submission.student}` : "";
  find("position").textContent = `Answer ${answers.indexOf(answer) + 1} of ${answers.length}${name}`;
  find("answer").innerHTML = answer.isBlank ? '<p class="quiet">No answer under the question.</p>' : answer.html;
  find("answer").append(...answer.images.map(createImage));
  // This text is often just the student's name, so it stays folded.
  const withOtherText = answer.isBlank ? [answer, ...listIdentical()].filter((one) => one.submission.otherText) : [];
  const createOtherText = (one) => {
    const text = one.submission.otherText;
    const owner = one === answer ? "this notebook" : `that of answer ${answers.indexOf(one) + 1}, also blank`;
    const summary = create("summary", { textContent: `Text elsewhere in ${owner} (${text.split(/\s+/).length} words)` });
    return create("details", {}, summary, create("pre", { textContent: text }));
  };
  find("other-text").replaceChildren(...withOtherText.map(createOtherText));
  find("outputs").hidden = task.isAutomatic || !(submission.outputs || submission.outputImages.length);
  find("outputs-body").replaceChildren(create("pre", { textContent: submission.outputs }), ...submission.outputImages.map(createImage));
  renderMark();
}

function describeHistory() {
  if (answer.conflict) return `Conflict: ${answer.conflict}.`;
  if (answer.outdatedMark) return `This answer has changed. The earlier one got ${answer.outdatedMark.points} in ${answer.outdatedMark.source}.`;
  return answer.mergedMark ? `It has ${answer.mergedMark.points} in ${answer.mergedMark.source}.` : "";
}

function renderMark() {
  const [mark, lines] = [getMark(answer), getLines(answer)];
  find("lines").querySelectorAll("input").forEach((box, index) => (box.checked = lines.includes(index + 1)));
  // A field that has the focus holds what is being typed.
  if (document.activeElement !== find("adjustment")) find("adjustment").value = getAdjustment();
  if (document.activeElement !== find("comment")) find("comment").value = mark.comment;
  find("score").textContent = isMarked(answer) ? `${mark.points} / ${task.points}` : `Not marked (out of ${task.points})`;
  find("history").textContent = describeHistory();
  const identicalCount = listIdentical().length;
  find("together").hidden = !identicalCount;
  find("together-label").textContent = `Mark together with ${identicalCount} other ${answer.isBlank ? "blank" : "identical"} answer${identicalCount > 1 ? "s" : ""}`;
  if (!find("reusable").contains(document.activeElement)) renderReusableComments();
  renderProgress();
  showMessage("");
}

// Each line of a comment on another answer to this question can be reused. The most frequent come first.
function renderReusableComments() {
  const texts = task.answers.filter((one) => one !== answer).flatMap((one) => getMark(one).comment.split("\n"));
  const groups = [...Map.groupBy(texts.map((text) => text.trim()).filter(Boolean), (text) => text)];
  const createButton = ([text]) => {
    const onclick = () => {
      document.activeElement.blur();
      updateMark({ comment: [...new Set([...getMark(answer).comment.split("\n"), text])].filter(Boolean).join("\n") });
    };
    return create("button", { textContent: text, onclick });
  };
  find("reusable").replaceChildren(...groups.sort((a, b) => b[1].length - a[1].length).map(createButton));
  find("reusable-label").hidden = !groups.length;
}

function renderProgress() {
  tasks.forEach((one, index) => {
    const own = listOwnAnswers(one);
    find("task").options[index].textContent = `${one.name} (${own.filter(isMarked).length} of ${own.length} marked)`;
  });
  Object.assign(find("progress"), { max: answers.length || 1, value: answers.filter(isMarked).length });
  const exportedAt = store.get("exportedAt") ?? "";
  const unexported = tasks.flatMap((one) => one.answers).filter((one) => store.get(one.key)?.savedAt > exportedAt && isMarked(one));
  find("unexported").textContent = unexported.length ? `${unexported.length} not exported` : "";
  find("storage-warning").hidden = store.isPersistent;
}

// Input

const adjustBy = (step) => () => setPoints(getLines(answer), getAdjustment() + step);
const ANSWER_COMMANDS = {
  a: () => updateMark({ lines: task.lines.map((_, index) => index + 1), points: task.points }),
  0: () => updateMark({ lines: [], points: 0 }),
  "+": adjustBy(0.5),
  "=": adjustBy(0.5),
  "-": adjustBy(-0.5),
  u: () => (store.set(answer.key, null), renderMark()),
  c: () => find("comment").focus(),
  p: () => find("adjustment").select(),
  r: () => find("reusable").firstChild?.focus(),
  t: shareMark,
  enter: showNextUnmarked,
  arrowright: () => moveBy(1),
  arrowleft: () => moveBy(-1),
  ...Object.fromEntries([1, 2, 3, 4, 5, 6, 7, 8, 9].map((number) => [number, () => toggleLine(number)])),
};
const PAGE_COMMANDS = {
  q: () => selectTask(tasks[(tasks.indexOf(task) + 1) % tasks.length]),
  n: () => find("show-names").click(),
  e: exportMarks,
};
const findCommand = (key) => PAGE_COMMANDS[key] ?? (answer ? ANSWER_COMMANDS[key] : undefined);

function handleKey(event) {
  const { target, key } = event;
  const isField = target.matches("textarea, input:not([type=checkbox])");
  const hasModifier = event.ctrlKey || event.metaKey || event.altKey;
  let command;
  if (event.isComposing) return;
  if (key === "Escape" || (key === "Enter" && isField && (hasModifier || target.tagName === "INPUT"))) {
    command = () => target.blur();
  } else if (find("reusable").contains(target) && ["ArrowDown", "ArrowUp"].includes(key)) {
    command = () => (key === "ArrowDown" ? target.nextSibling : target.previousSibling)?.focus();
  } else if (!isField && !hasModifier && !(key === "Enter" && target.matches("button, summary, a"))) {
    command = findCommand(key.toLowerCase());
  }
  if (!command) return;
  event.preventDefault();
  if (!event.repeat || key.startsWith("Arrow")) command();
}

function start() {
  find("task").append(...tasks.map(({ name }) => create("option", { value: name })));
  find("grader").value = store.get("grader") ?? "";
  find("part").value = store.get("part") ?? "1/1";
  find("grader").oninput = (event) => store.set("grader", event.target.value);
  find("task").onchange = (event) => selectTask(tasks[event.target.selectedIndex]);
  find("part").onchange = (event) => (store.set("part", event.target.value), selectTask(task));
  find("show-names").onchange = () => answer && renderAnswer();
  find("comment").oninput = (event) => updateMark({ comment: event.target.value });
  find("adjustment").oninput = (event) => {
    const adjustment = event.target.value.trim().replace(",", ".").replace("−", "-");
    if (adjustment && Number.isFinite(Number(adjustment))) setPoints(getLines(answer), Number(adjustment));
  };
  find("adjustment").onblur = (event) => (event.target.value = getAdjustment());
  for (const button of document.querySelectorAll("[data-key]")) button.onclick = () => findCommand(button.dataset.key)?.();
  // After a click, Enter must go on to the next answer, and not press the same control again.
  addEventListener("click", (event) => event.detail && event.target.closest("button, summary")?.blur());
  addEventListener("keydown", handleKey);
  addEventListener("storage", (event) => (store.invalidate(event.key), answer && renderMark()));
  addEventListener("beforeunload", (event) => !store.isPersistent && find("unexported").textContent && event.preventDefault());
  const position = store.get("position");
  selectTask(tasks.find(({ name }) => name === position?.task) ?? tasks[0], position?.key);
}

find(tasks.length ? "tool" : "nothing").hidden = false;
if (tasks.length) start();
