// Packs takes and their manifest as a ZIP file, uncompressed.
const CRC_TABLE = Uint32Array.from({ length: 256 }, (_, value) => {
  for (let bit = 0; bit < 8; bit++) value = (value >>> 1) ^ (value & 1 ? 0xedb88320 : 0);
  return value;
});

/** `stem` starts each id, so that several people's corpora can be poured together. */
export function toCorpus(takes, stem) {
  const files = new Map();
  const rows = takes.map(({ audio, extension, text, speaker }, index) => {
    const id = `${stem}-${String(index + 1).padStart(3, "0")}`;
    const row = { id, audio: `audio/${id}.${extension}`, text, speaker: speaker || stem };
    files.set(row.audio, audio);
    return `${JSON.stringify(row)}\n`;
  });
  return zip(files.set("manifest.jsonl", new Blob(rows)));
}

async function zip(files) {
  const short = (...values) => new Uint16Array(values);
  const long = (...values) => new Uint32Array(values);
  const now = new Date();
  const time = (now.getHours() << 11) | (now.getMinutes() << 5) | (now.getSeconds() >> 1);
  const date = ((now.getFullYear() - 1980) << 9) | ((now.getMonth() + 1) << 5) | now.getDate();
  const entries = [];
  const index = [];
  let offset = 0;
  for (const [name, blob] of files) {
    let crc = ~0;
    const bytes = new Uint8Array(await blob.arrayBuffer());
    for (let i = 0; i < bytes.length; i++) crc = (crc >>> 8) ^ CRC_TABLE[(crc ^ bytes[i]) & 255];
    // Names are ASCII, so their length is their size.
    const facts = [short(10, 0, 0, time, date), long(~crc, blob.size, blob.size), short(name.length, 0)];
    const entry = new Blob(["PK\x03\x04", ...facts, name, blob]);
    index.push("PK\x01\x02", short(10), ...facts, short(0, 0, 0), long(0, offset), name);
    entries.push(entry);
    offset += entry.size;
  }
  if (offset >= 2 ** 32 || files.size > 0xffff) throw new Error("The takes are too many for one ZIP file.");
  const directory = new Blob(index);
  const end = ["PK\x05\x06", short(0, 0, files.size, files.size), long(directory.size, offset), short(0)];
  return new Blob([...entries, directory, ...end], { type: "application/zip" });
}
