//! Plays every scenario of some content, for `.ci/platforms` to compare between platforms. A trace rounds its
//! numbers, so each is followed by a save, which has every bit.

use aggro::Content;
use aggro::testing::Sandbox;

fn main() {
    let content = Content::from_ron(include_str!(env!("CONTENT"))).unwrap();
    let mut output = String::new();
    for name in content.scenarios() {
        let mut sandbox = Sandbox::scenario(&content, name).unwrap();
        output += &sandbox.play().trace();
        output += &sandbox.save().unwrap();
    }
    if cfg!(target_family = "wasm") {
        // This target has no standard output, so `play.mjs` looks for the text in its memory.
        let mut framed = String::with_capacity(output.len() + 64);
        framed.extend([&format!("output of {} bytes", output.len()), ":", &output]);
        std::hint::black_box(framed.leak());
    } else {
        print!("{output}");
    }
}
