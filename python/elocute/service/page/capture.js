// Runs on the audio thread: passes the microphone on as blocks of 16-bit samples.
registerProcessor("capture", class extends AudioWorkletProcessor {
  block = new Int16Array(2048);
  length = 0;

  process([[channel = []]]) {
    for (const sample of channel) {
      this.block[this.length++] = Math.round(32767 * Math.max(-1, Math.min(1, sample)));
      if (this.length === this.block.length) {
        this.port.postMessage(this.block);
        this.length = 0;
      }
    }
    return true;
  }
});
