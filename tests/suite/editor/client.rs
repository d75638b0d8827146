//! An editor, as far as `aggro lsp` can tell.

use std::collections::BTreeMap;
use std::io::{BufReader, Write};
use std::path::PathBuf;
use std::process::{Child, Command, Stdio};
use std::sync::mpsc::{Receiver, channel};
use std::time::Duration;

use gen_lsp_types::Uri;
use lsp_server::{Message, Notification, Request, ResponseError};
use serde_json::{Value, json};
use tempfile::TempDir;

pub struct Editor {
    server: Child,
    messages: Receiver<Value>,
    folder: TempDir,
    /// The latest of each file that has any, as `line:column-line:column message`.
    diagnostics: BTreeMap<String, Vec<String>>,
}

/// The content of the next message.
fn read_message(output: &mut impl std::io::BufRead) -> Option<Value> {
    let mut header = String::new();
    for _ in 0..2 {
        output.read_line(&mut header).ok()?;
    }
    let mut body = vec![0; header.trim().strip_prefix("Content-Length: ")?.parse().unwrap()];
    output.read_exact(&mut body).unwrap();
    Some(serde_json::from_slice(&body).unwrap())
}

impl Editor {
    /// Starts the server in a workspace that has these files.
    pub fn start(files: &[(&str, &str)]) -> Editor {
        Editor::start_with(&[], Some(""), files)
    }

    /// `root` is the folder that the editor has open, if any.
    pub fn start_with(arguments: &[&str], root: Option<&str>, files: &[(&str, &str)]) -> Editor {
        let capabilities = json!({
            "textDocument": {
                "hover": {"contentFormat": ["markdown"]},
                "documentSymbol": {"hierarchicalDocumentSymbolSupport": true},
            },
        });
        Editor::start_as(capabilities, arguments, root, files)
    }

    pub fn start_as(
        capabilities: Value,
        arguments: &[&str],
        root: Option<&str>,
        files: &[(&str, &str)],
    ) -> Editor {
        let folder = tempfile::Builder::new().prefix("my gäme ").tempdir().unwrap();
        let mut server = Command::new(env!("CARGO_BIN_EXE_aggro"))
            .arg("lsp")
            .args(arguments)
            .current_dir(folder.path())
            .stdin(Stdio::piped())
            .stdout(Stdio::piped())
            .spawn()
            .unwrap();
        let mut output = BufReader::new(server.stdout.take().unwrap());
        let (sender, messages) = channel();
        std::thread::spawn(move || {
            while let Some(message) = read_message(&mut output) {
                _ = sender.send(message);
            }
        });
        let mut editor = Editor { server, messages, folder, diagnostics: BTreeMap::new() };
        for (name, text) in files {
            editor.save(name, text);
        }
        editor
            .request(
                "initialize",
                json!({"rootUri": root.map(|root| editor.uri(root)), "capabilities": capabilities}),
            )
            .unwrap();
        editor.notify("initialized", json!({}));
        editor
    }

    pub fn path(&self, name: &str) -> PathBuf {
        self.folder.path().join(name)
    }

    pub fn uri(&self, name: &str) -> Uri {
        Uri::from_file_path(self.path(name)).unwrap()
    }

    pub fn name_of(&self, uri: &Value) -> String {
        let path = Uri::parse(uri.as_str().unwrap()).unwrap().to_file_path().unwrap();
        path.strip_prefix(self.folder.path()).unwrap().to_str().unwrap().replace('\\', "/")
    }

    /// Writes a file, and tells the server nothing.
    pub fn save(&self, name: &str, text: impl AsRef<[u8]>) {
        std::fs::create_dir_all(self.path(name).parent().unwrap()).unwrap();
        std::fs::write(self.path(name), text).unwrap();
    }

    pub fn open(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name), "languageId": "ron", "version": 0, "text": text});
        self.notify("textDocument/didOpen", json!({"textDocument": document}));
    }

    pub fn edit(&mut self, name: &str, text: &str) {
        let document = json!({"uri": self.uri(name), "version": 1});
        self.notify(
            "textDocument/didChange",
            json!({"textDocument": document, "contentChanges": [{"text": text}]}),
        );
    }

    /// Asks a `textDocument/` method at a line and a UTF-16 column.
    pub fn ask(&mut self, method: &str, name: &str, (line, character): (u32, u32)) -> Value {
        let params = json!({
            "textDocument": {"uri": self.uri(name)},
            "position": {"line": line, "character": character},
            "context": {"includeDeclaration": true, "triggerKind": 1},
        });
        self.request(&format!("textDocument/{method}"), params).unwrap()
    }

    /// Puts text in a buffer, and asks at the place that `|` marks in it.
    pub fn ask_at_mark(&mut self, method: &str, name: &str, marked: &str) -> Value {
        let (before, after) = marked.split_once('|').unwrap();
        self.edit(name, &format!("{before}{after}"));
        let column = before.rsplit('\n').next().unwrap().encode_utf16().count();
        self.ask(method, name, (before.matches('\n').count() as u32, column as u32))
    }

    pub fn notify(&mut self, method: &str, params: Value) {
        self.send(Notification::new(method.into(), params).into());
    }

    pub fn request(&mut self, method: &str, params: Value) -> Result<Value, ResponseError> {
        self.send(Request::new(1.into(), method.into(), params).into());
        let mut response = self.wait_for(|message| message.get("method").is_none());
        match response.get("error") {
            Some(error) => Err(serde_json::from_value(error.clone()).unwrap()),
            None => Ok(response["result"].take()),
        }
    }

    #[track_caller]
    pub fn wait_for(&mut self, is_wanted: impl Fn(&Value) -> bool) -> Value {
        loop {
            let message = self.receive();
            if is_wanted(&message) {
                return message;
            }
        }
    }

    /// Sends a message that need not be JSON.
    pub fn send_text(&mut self, text: &str) {
        write!(self.server.stdin.as_mut().unwrap(), "Content-Length: {}\r\n\r\n{text}", text.len()).unwrap();
    }

    /// Waits until exactly these diagnostics are shown, each as `file line:column-line:column message`.
    #[track_caller]
    pub fn expect_diagnostics(&mut self, wanted: &[&str]) {
        while self.diagnostics.values().flatten().ne(wanted) {
            self.receive();
        }
    }

    /// Ends the session, and returns the server's exit code.
    pub fn exit(mut self) -> Option<i32> {
        self.notify("exit", Value::Null);
        self.server.wait().unwrap().code()
    }

    fn send(&mut self, message: Message) {
        message.write(self.server.stdin.as_mut().unwrap()).unwrap();
    }

    #[track_caller]
    fn receive(&mut self) -> Value {
        // The limit is only so that a failure ends.
        let Ok(message) = self.messages.recv_timeout(Duration::from_secs(60)) else {
            panic!("the server says no more, and shows {:#?}", self.diagnostics);
        };
        if message["method"] == "textDocument/publishDiagnostics" {
            let params = &message["params"];
            let name = self.name_of(&params["uri"]);
            let briefly = |each: &Value| {
                let message = each["message"].as_str().unwrap().lines().next().unwrap();
                format!("{name} {} {message}", range_text(&each["range"]))
            };
            let shown = params["diagnostics"].as_array().unwrap().iter().map(briefly).collect();
            self.diagnostics.insert(name, shown);
        }
        message
    }
}

impl Drop for Editor {
    fn drop(&mut self) {
        _ = self.server.kill();
        _ = self.server.wait();
    }
}

pub fn range_text(range: &Value) -> String {
    let [start, end] =
        ["start", "end"].map(|side| format!("{}:{}", range[side]["line"], range[side]["character"]));
    format!("{start}-{end}")
}
