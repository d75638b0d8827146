// Runs `play.rs`, built for WebAssembly, and prints its output. It is given no imports, so it can have no clock.
import { readFileSync } from "node:fs";

const { instance } = await WebAssembly.instantiate(readFileSync(process.argv[2]));
instance.exports.main(0, 0);
const memory = Buffer.from(instance.exports.memory.buffer);
const frame = /output of (\d+) bytes:/.exec(memory.toString("latin1"));
const start = frame.index + frame[0].length;
process.stdout.write(memory.subarray(start, start + Number(frame[1])));
