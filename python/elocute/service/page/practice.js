// The practice tab: choose a sentence, record it, see the report, and keep the takes.
import { toCorpus } from "./corpus.js";
import { byId, download, element, sentenceCase } from "./dom.js";
import { openMicrophone, toWav } from "./microphone.js";

const MAX_SECONDS = 600;
const TAIL_MS = 250; // recorded after Stop, which is often pressed during the last sound

let prompts = [];
let position = 0;
const takes = []; // oldest first: { text, audio, extension, speaker, page, overall, band }
let unsaved = false;
let state = "idle"; // or "opening", "recording", "scoring"
let recording;
let abandoned = false; // the tab was left while the microphone was opening

const sentence = byId("sentence");
const text = () => sentence.value.trim();
const takesOf = (prompt) => takes.filter((take) => take.text === prompt);
const tell = (problem) => (byId("problem").textContent = sentenceCase(problem));

function drawControls() {
  const own = takesOf(text());
  const idle = state === "idle";
  const scores = own.map((take) => take.overall ?? "–").join(" → ");
  byId("status").textContent = {
    idle: own.length ? `Your takes: ${scores}` : "Read it aloud, or type your own.",
    opening: "Opening the microphone…",
    recording: "Recording. Read, then press Stop.",
    scoring: "Scoring…",
  }[state];
  byId("position").textContent =
    text() === prompts[position] ? `Sentence ${position + 1} of ${prompts.length}` : "Your own sentence";
  byId("record").textContent = state === "recording" ? "Stop" : own.length ? "Try again" : "Record";
  byId("record").disabled = byId("upload").disabled = !text();
  byId("upload").disabled ||= !idle;
  byId("previous").disabled = !idle || position <= 0;
  byId("next").disabled = !idle || position >= prompts.length - 1;
  byId("edit").disabled = byId("discard").disabled = byId("sentences").inert = sentence.readOnly = !idle;
  byId("save").disabled = !takes.length;
  byId("save").textContent = `Save ${takes.length || ""} take${takes.length === 1 ? "" : "s"}`;
  sentence.style.height = "auto";
  sentence.style.height = `${sentence.scrollHeight}px`;
}

function drawList() {
  const latest = new Map(takes.map((take) => [take.text, take]));
  const list = byId("sentences");
  const items = document.createDocumentFragment();
  prompts.forEach((prompt, index) => {
    const take = latest.get(prompt);
    const badge = element("span", { className: `badge ${take?.band ?? ""}` }, take ? (take.overall ?? "–") : "");
    badge.dataset.number = index + 1;
    const button = element("button", { onclick: () => choose(index) }, badge, prompt);
    button.setAttribute("aria-current", index === position);
    items.append(element("li", {}, button));
  });
  const focused = list.contains(document.activeElement);
  list.replaceChildren(items);
  const current = list.querySelector("[aria-current=true]");
  if (current) list.scrollTop = current.offsetTop - list.clientHeight / 2;
  if (focused) current?.focus({ preventScroll: true });
}

const reportIn = (page) => new DOMParser().parseFromString(page, "text/html").querySelector(".elocute");

function drawReport() {
  const take = takesOf(text()).at(-1);
  elocuteReports.stop();
  byId("report").replaceChildren(...(take?.page ? [reportIn(take.page)] : []));
  byId("report-actions").hidden = !take;
  byId("save-report").hidden = !take?.page;
}

function draw() {
  drawControls();
  drawList();
  drawReport();
}

function enter(next) {
  state = next;
  drawControls();
}

function choose(index) {
  position = index;
  sentence.value = prompts[index];
  tell("");
  draw();
  sentence.scrollIntoView({ block: "nearest" });
}

async function start() {
  tell("");
  elocuteReports.stop();
  enter("opening");
  abandoned = false;
  const blocks = [];
  try {
    const microphone = await openMicrophone(byId("record"), (block) => {
      if (blocks.push(block) * block.length > MAX_SECONDS * microphone.rate) stop();
    });
    if (abandoned) microphone.close();
    recording = { microphone, blocks };
    enter(abandoned ? "idle" : "recording");
  } catch (error) {
    tell(error.message);
    enter("idle");
  }
}

export async function stop() {
  abandoned = true;
  if (state !== "recording") return;
  enter("scoring");
  await new Promise((resolve) => setTimeout(resolve, TAIL_MS));
  recording.microphone.close();
  await submit(toWav(recording.blocks, recording.microphone.rate), "wav");
}

async function submit(audio, extension) {
  tell("");
  enter("scoring");
  const take = { text: text(), audio, extension, speaker: byId("speaker").value.trim() };
  const body = new FormData();
  body.set("audio", audio, `take.${extension}`);
  body.set("text", take.text);
  body.set("format", "html");
  const response = await fetch("score", { method: "POST", body }).catch(() => undefined);
  const answer = await response?.text().catch(() => undefined);
  // A take is kept even if the server could not score it now, unless it never could.
  const unusable = response?.status === 422;
  if (response?.ok && answer) {
    const summary = reportIn(answer)?.querySelector(".summary");
    Object.assign(take, { page: summary && answer, ...summary?.dataset });
  } else {
    tell(causeOf(response, answer) + (unusable ? "" : ". The take is kept, without a score."));
  }
  if (!unusable) {
    takes.push(take);
    unsaved = true;
  }
  state = "idle";
  draw();
  if (take.page) byId("report").querySelector(".prompt").scrollIntoView({ block: "nearest", behavior: "smooth" });
}

function causeOf(response, answer) {
  try {
    return String(JSON.parse(answer).detail);
  } catch {
    return response ? `the server answered with status ${response.status}` : "the server cannot be reached";
  }
}

function onFile(button, input, use) {
  button.onclick = () => input.click();
  input.onchange = async () => {
    const [file] = input.files;
    if (file) await use(file);
    input.value = "";
  };
}

function useList(lines) {
  const kept = lines.map((line) => line.trim()).filter(Boolean);
  if (!kept.length) return;
  prompts = kept;
  choose(0);
}

byId("record").onclick = () => (state === "idle" ? start() : state === "recording" && stop());
byId("previous").onclick = () => choose(position - 1);
byId("next").onclick = () => choose(position + 1);
sentence.oninput = () => {
  drawControls();
  drawReport();
};
addEventListener("resize", () => sentence.offsetParent && drawControls());
byId("practice-tab").addEventListener("click", () => requestAnimationFrame(drawControls));
onFile(byId("upload"), byId("audio-file"), async (file) => {
  // A copy, since the file may be changed or moved before the takes are saved.
  await submit(new Blob([await file.arrayBuffer()]), /\.(\w{1,5})$/.exec(file.name)?.[1] ?? "audio");
});

byId("save-report").onclick = () => {
  download("report.html", new Blob([takesOf(text()).at(-1).page], { type: "text/html" }));
};
byId("discard").onclick = () => {
  takes.splice(takes.indexOf(takesOf(text()).at(-1)), 1);
  draw();
};
byId("save").onclick = async () => {
  const stamp = new Date().toISOString().replace(/\D/g, "").slice(0, 14);
  const stem = `takes-${stamp}-${Math.random().toString(36).slice(2, 6)}`;
  const speaker = byId("speaker").value.trim();
  const named = takes.map((take) => ({ ...take, speaker: take.speaker || speaker }));
  try {
    download(`${stem}.zip`, await toCorpus(named, stem));
    unsaved = takes.length > named.length;
  } catch (error) {
    tell(error.message);
  }
};
addEventListener("beforeunload", (event) => unsaved && takes.length && event.preventDefault());

byId("edit").onclick = () => {
  byId("list").value = prompts.join("\n");
  byId("editor").showModal();
};
byId("cancel").onclick = () => byId("editor").close();
byId("editor").onsubmit = () => useList(byId("list").value.split("\n"));
onFile(byId("open-list"), byId("list-file"), async (file) => (byId("list").value = await file.text()));

drawControls();
fetch("prompts")
  .then((response) => response.json())
  .then(useList, () => tell("The list of sentences could not be loaded."));
