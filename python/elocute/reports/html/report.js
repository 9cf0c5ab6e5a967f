// Plays and highlights words in every report on the page, including those added later.
globalThis.elocuteReports ??= (() => {
  const RATE = 16000;
  const FADE = 0.008; // seconds, against clicks where a word is cut out
  const decoded = new WeakMap();
  let context;
  let playing;
  let turn = 0;

  function decode(audio) {
    if (!decoded.has(audio)) {
      const text = atob(audio.getAttribute("src").split(",")[1]);
      const bytes = new Uint8Array(text.length);
      for (let i = 0; i < text.length; i++) bytes[i] = text.charCodeAt(i);
      // An offline context keeps the recording's own rate, and so a third of the memory.
      decoded.set(audio, new OfflineAudioContext(1, 1, RATE).decodeAudioData(bytes.buffer));
    }
    return decoded.get(audio);
  }

  function stop() {
    turn++;
    playing?.source.stop();
    playing?.control.classList.remove("playing");
    playing?.track?.classList.remove("playing");
    playing = undefined;
  }

  // Moves the playhead, and scrolls to it when it leaves the screen.
  function point(track, seconds) {
    const { from, to } = track.dataset;
    const x = Math.min(Math.max((seconds - from) / (to - from), 0), 1) * track.offsetWidth;
    const view = track.parentElement;
    track.querySelector(".playhead").style.left = `${x - 2}px`;
    if (x < view.scrollLeft || x > view.scrollLeft + view.clientWidth) view.scrollLeft = x - 60;
  }

  async function play(voice, control) {
    const audio = voice.querySelector("audio");
    const track = voice.querySelector(".track");
    if (!audio) return track && point(track, Number(control.dataset.start));
    const mine = turn;
    context ??= new AudioContext();
    const [buffer] = await Promise.all([decode(audio), context.resume()]);
    if (mine !== turn) return;
    const start = Number(control.dataset.start ?? 0);
    const length = Number(control.dataset.end ?? buffer.duration) - start;
    const began = context.currentTime + 0.02;
    const source = new AudioBufferSourceNode(context, { buffer });
    const volume = new GainNode(context, { gain: 0 });
    volume.gain.setTargetAtTime(1, began, FADE / 3);
    volume.gain.setTargetAtTime(0, began + length, FADE / 3);
    source.connect(volume).connect(context.destination);
    source.start(began, start, length + FADE);
    source.onended = () => mine === turn && stop();
    playing = { source, control, track };
    control.classList.add("playing");
    track?.classList.add("playing");
    (function follow() {
      if (mine !== turn || !track) return;
      point(track, start + context.currentTime - began);
      requestAnimationFrame(follow);
    })();
  }

  document.addEventListener("click", (event) => {
    const control = event.target.closest?.(".elocute :is([data-word], [data-start], .play)");
    if (!control) return;
    const report = control.closest(".elocute");
    const whole = control.matches(".play");
    const again = playing?.control === control;
    stop();
    for (const old of report.querySelectorAll(".selected")) old.classList.remove("selected");
    for (const same of report.querySelectorAll(`[data-word="${control.dataset.word}"]`)) {
      same.classList.add("selected");
    }
    if (whole ? !again : "start" in control.dataset) {
      play(control.closest(".voice") ?? report, control);
    }
  });

  return { stop };
})();
