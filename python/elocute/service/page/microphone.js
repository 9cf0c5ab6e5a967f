// Opens the microphone, and packs what it gives as a WAV file.
const CAUSES = {
  NotAllowedError: "The microphone is blocked. Allow it in the browser's address bar.",
  NotFoundError: "No microphone was found.",
  NotReadableError: "The microphone is in use by another program.",
};
// These are made for calls, and eat the quiet sounds that are to be scored.
const UNPROCESSED = { echoCancellation: false, noiseSuppression: false, autoGainControl: false };

/** Calls `onSamples(Int16Array)` until it is closed, and shows the level on `button`. */
export async function openMicrophone(button, onSamples) {
  if (!navigator.mediaDevices) {
    throw new Error("Browsers allow the microphone only on https:// and localhost pages.");
  }
  const stream = await navigator.mediaDevices.getUserMedia({ audio: UNPROCESSED }).catch((error) => {
    throw new Error(CAUSES[error.name] ?? error.message);
  });
  let context = new AudioContext();
  if (context.sampleRate > 48000) {
    context.close();
    context = new AudioContext({ sampleRate: 48000 });
  }
  const release = () => {
    for (const track of stream.getTracks()) track.stop();
    context.close();
    button.classList.remove("on");
  };
  try {
    await context.audioWorklet.addModule(new URL("capture.js", import.meta.url));
    const mono = { channelCount: 1, channelCountMode: "explicit" };
    const capture = new AudioWorkletNode(context, "capture", mono);
    capture.port.onmessage = ({ data }) => {
      const peak = data.reduce((most, sample) => Math.max(most, Math.abs(sample)), 0);
      button.style.setProperty("--level", Math.sqrt(peak / 32767));
      onSamples(data);
    };
    context.createMediaStreamSource(stream).connect(capture).connect(context.destination);
    button.classList.add("on");
    const close = () => {
      capture.port.onmessage = null;
      release();
    };
    return { rate: context.sampleRate, close };
  } catch (error) {
    release();
    throw error;
  }
}

export function toWav(blocks, rate) {
  const size = blocks.reduce((sum, block) => sum + block.byteLength, 0);
  const words = (...values) => new Uint32Array(values);
  const format = [new Uint16Array([1, 1]), words(rate, 2 * rate), new Uint16Array([2, 16])];
  const header = ["RIFF", words(36 + size), "WAVEfmt ", words(16), ...format, "data", words(size)];
  return new Blob([...header, ...blocks], { type: "audio/wav" });
}
