// The live tab: streams the microphone to the recogniser, and shows its words as they come.
import { byId, element, sentenceCase } from "./dom.js";
import { openMicrophone } from "./microphone.js";

const SURE = 0.8;
const LIKELY = 0.5;
const MAX_BLOCKS = 100; // in one message: about four seconds
const IDLE = byId("live-status").textContent;

let session; // { microphone, socket, blocks, waiting, stopped }

function show({ words, final }) {
  const line = byId("transcript").querySelector(".pending") ?? byId("transcript").appendChild(element("p", {}));
  line.className = final ? "" : "pending";
  line.replaceChildren(
    ...words.flatMap(({ text, confidence }) => {
      const className = confidence >= SURE ? "sure" : confidence >= LIKELY ? "likely" : "unsure";
      const title = `confidence ${Math.round(100 * confidence)}%`;
      return [element("span", { className, title }, text), " "];
    }),
  );
  if (final && !words.length) line.remove();
}

// Each message waits for the answer to the last, so a slow server gets fewer and longer ones.
function send(own) {
  if (own.waiting || own.socket?.readyState !== WebSocket.OPEN) return;
  if (own.blocks.length) own.socket.send(new Blob(own.blocks.splice(0, MAX_BLOCKS)));
  else if (own.stopped) own.socket.send("end");
  else return;
  own.waiting = true;
}

function finish(own, problem) {
  if (session !== own) return;
  stop();
  session = undefined;
  byId("transcript").querySelector(".pending")?.classList.remove("pending");
  byId("live-status").textContent = IDLE;
  byId("live-problem").textContent = sentenceCase(problem);
}

async function start() {
  const own = (session = { blocks: [] });
  byId("live-problem").textContent = "";
  byId("live-status").textContent = "Getting ready…";
  try {
    own.microphone = await openMicrophone(byId("listen"), (block) => {
      own.blocks.push(block);
      send(own);
    });
  } catch (error) {
    return finish(own, error.message);
  }
  if (own.stopped) return finish(own, "");
  byId("listen").textContent = "Stop";
  const address = new URL(`live?sample_rate=${own.microphone.rate}`, location.href);
  own.socket = new WebSocket(address.href.replace(/^http/, "ws"));
  own.socket.onopen = () => send(own);
  own.socket.onclose = ({ code }) => finish(own, code === 1000 ? "" : "the connection was lost");
  own.socket.onmessage = ({ data }) => {
    const message = JSON.parse(data);
    if (message.detail) return finish(own, message.detail);
    if (!own.stopped) byId("live-status").textContent = "Listening…";
    show(message);
    own.waiting = false;
    send(own);
  };
}

export function stop() {
  if (!session) return;
  session.stopped = true;
  session.microphone?.close();
  session.microphone = undefined;
  byId("listen").textContent = "Listen";
  send(session);
}

byId("listen").onclick = () => (session ? stop() : start());
byId("clear").onclick = () => byId("transcript").replaceChildren();
