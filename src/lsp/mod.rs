//! `aggro lsp`: a language server for content.
//!
//! Diagnostics come from a real load of all the documents. All else works on each document's syntax tree,
//! which exists even for a half-typed file, and on what `content::schema` says belongs at a place in it.

mod completion;
mod diagnostics;
mod document;
mod hover;
mod names;
mod navigation;
mod outline;
#[cfg(test)]
mod tests;
mod workspace;

use std::error::Error;
use std::path::PathBuf;
use std::time::Duration;

use gen_lsp_types::{self as lsp, LspNotificationMethod, LspRequestMethod, Uri};
use lsp_server::{Connection, ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};

use crate::content::Loader;
use diagnostics::Published;
use workspace::Workspace;

/// A check waits for a pause this long, so that a burst of edits costs one load.
const PAUSE: Duration = Duration::from_millis(5);

type Served<T = ()> = Result<T, Box<dyn Error>>;

/// Serves the editor on standard input and output, until it says to exit.
///
/// `loader` has the nodes and the units, and no sources. With no `paths`, the content is the workspace.
pub(crate) fn serve(loader: Loader, paths: Vec<PathBuf>) -> Served {
    let (connection, threads) = Connection::stdio();
    let (id, client) = connection.initialize_start()?;
    let server_info =
        lsp::ServerInfo { name: "aggro".into(), version: Some(env!("CARGO_PKG_VERSION").into()) };
    let result = lsp::InitializeResult { capabilities: capabilities(), server_info: Some(server_info) };
    connection.initialize_finish(id, serde_json::to_value(result)?)?;

    let roots = if paths.is_empty() { workspace_folders(&client) } else { paths };
    let workspace = Workspace::new(loader, roots);
    let mut server = Server { connection, workspace, published: Published::default(), needs_check: true };
    if client["capabilities"]["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true {
        server.ask_to_watch_files()?;
    }
    let has_shut_down = server.run()?;
    drop(server);
    threads.join()?;
    if has_shut_down { Ok(()) } else { Err("the editor left without a shutdown".into()) }
}

fn capabilities() -> lsp::ServerCapabilities {
    let sync = lsp::TextDocumentSyncOptions {
        open_close: Some(true),
        change: Some(lsp::TextDocumentSyncKind::Full),
        save: Some(true.into()),
        ..Default::default()
    };
    let completion = lsp::CompletionOptions {
        trigger_characters: Some(vec!["\"".into(), "(".into()]),
        ..Default::default()
    };
    lsp::ServerCapabilities {
        text_document_sync: Some(sync.into()),
        completion_provider: Some(completion),
        hover_provider: Some(true.into()),
        definition_provider: Some(true.into()),
        references_provider: Some(true.into()),
        document_symbol_provider: Some(true.into()),
        ..Default::default()
    }
}

/// Only these few fields of `initialize` are read, so no oddity in the rest can stop the server.
fn workspace_folders(client: &Value) -> Vec<PathBuf> {
    let uris: Vec<&Value> = match client["workspaceFolders"].as_array() {
        Some(folders) if !folders.is_empty() => folders.iter().map(|folder| &folder["uri"]).collect(),
        _ => vec![&client["rootUri"]],
    };
    uris.into_iter().filter_map(|uri| Uri::parse(uri.as_str()?).ok()?.to_file_path().ok()).collect()
}

struct Server {
    connection: Connection,
    workspace: Workspace,
    published: Published,
    needs_check: bool,
}

impl Server {
    /// Returns whether the editor asked for a shutdown before it left.
    fn run(&mut self) -> Served<bool> {
        while let Some(message) = self.next_message()? {
            match message {
                Message::Request(request) if self.connection.handle_shutdown(&request)? => return Ok(true),
                Message::Request(request) => {
                    let response = self.answer(request);
                    self.connection.sender.send(response.into())?;
                }
                Message::Notification(notification) => {
                    if let Err(error) = self.take_note(notification) {
                        let message = format!("a notification was ignored: {error}");
                        let params = lsp::LogMessageParams { kind: lsp::MessageType::Warning, message };
                        self.connection
                            .sender
                            .send(notification_of::<lsp::LogMessageNotification>(params))?;
                    }
                }
                Message::Response(_) => {}
            }
        }
        Ok(false)
    }

    /// Waits for a message, and checks the content first if the editor has nothing more to say.
    fn next_message(&mut self) -> Served<Option<Message>> {
        if self.needs_check {
            if let Ok(message) = self.connection.receiver.recv_timeout(PAUSE) {
                return Ok(Some(message));
            }
            self.check()?;
        }
        Ok(self.connection.receiver.recv().ok())
    }

    fn check(&mut self) -> Served {
        self.needs_check = false;
        self.workspace.refresh();
        // It is kept until the editor has been told, because freeing much content takes a while.
        let loaded = self.workspace.load();
        let found = match &loaded {
            Ok(content) => content.warnings(),
            Err(mistakes) => mistakes,
        };
        for message in self.published.update(&self.workspace, found) {
            self.connection.sender.send(message)?;
        }
        Ok(())
    }

    fn answer(&mut self, request: Request) -> Response {
        self.workspace.refresh();
        let workspace = &self.workspace;
        match request.method.as_str().into() {
            LspRequestMethod::TextDocumentCompletion => {
                respond(request, |at| completion::complete(workspace, &at))
            }
            LspRequestMethod::TextDocumentHover => respond(request, |at| hover::hover(workspace, &at)),
            LspRequestMethod::TextDocumentDefinition => {
                respond(request, |at| navigation::definition(workspace, &at))
            }
            LspRequestMethod::TextDocumentReferences => respond(request, |params: lsp::ReferenceParams| {
                let at = &params.text_document_position_params;
                navigation::references(workspace, at, params.context.include_declaration)
            }),
            LspRequestMethod::TextDocumentDocumentSymbol => {
                respond(request, |params: lsp::DocumentSymbolParams| {
                    Some(outline::outline(workspace, workspace.content(&params.text_document.uri)?))
                })
            }
            _ => {
                let message = format!("`{}` is not supported", request.method);
                Response::new_err(request.id, ErrorCode::MethodNotFound as i32, message)
            }
        }
    }

    fn take_note(&mut self, notification: Notification) -> serde_json::Result<()> {
        match notification.method.as_str().into() {
            LspNotificationMethod::TextDocumentDidOpen => {
                let params: lsp::DidOpenTextDocumentParams = serde_json::from_value(notification.params)?;
                self.workspace.edit(params.text_document.uri, &params.text_document.text);
                self.workspace.disk_may_have_changed();
            }
            LspNotificationMethod::TextDocumentDidChange => {
                let mut params: lsp::DidChangeTextDocumentParams =
                    serde_json::from_value(notification.params)?;
                let Some(lsp::TextDocumentContentChangeEvent::TextDocumentContentChangeWholeDocument(whole)) =
                    params.content_changes.pop()
                else {
                    return Err(serde::de::Error::custom("a change must give the whole text"));
                };
                self.workspace.edit(params.text_document.text_document_identifier.uri, &whole.text);
            }
            LspNotificationMethod::TextDocumentDidClose => {
                let params: lsp::DidCloseTextDocumentParams = serde_json::from_value(notification.params)?;
                self.workspace.close(&params.text_document.uri);
            }
            LspNotificationMethod::TextDocumentDidSave
            | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => {
                self.workspace.disk_may_have_changed();
            }
            _ => return Ok(()),
        }
        self.needs_check = true;
        Ok(())
    }

    /// Then a file that is changed outside the editor, as by `git checkout`, is checked at once.
    fn ask_to_watch_files(&self) -> Served {
        let params = json!({"registrations": [{
            "id": "content",
            "method": LspNotificationMethod::WorkspaceDidChangeWatchedFiles,
            "registerOptions": {"watchers": [{"globPattern": "**/*.{ron,RON}"}]},
        }]});
        let request = Request::new(1.into(), LspRequestMethod::ClientRegisterCapability.into(), params);
        Ok(self.connection.sender.send(request.into())?)
    }
}

fn respond<P: DeserializeOwned, R: Serialize>(request: Request, answer: impl FnOnce(P) -> R) -> Response {
    match serde_json::from_value(request.params) {
        Ok(params) => Response::new_ok(request.id, answer(params)),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

fn notification_of<N: lsp::Notification>(params: N::Params) -> Message {
    Notification::new(N::METHOD.into(), params).into()
}
