//! `aggro lsp`: a language server for content.
//!
//! Diagnostics come from a real load of all the documents. All else works on each document's syntax tree,
//! which exists even for a half-typed file, and on what `content::schema` says belongs at a place in it.

mod completion;
mod diagnostics;
mod document;
mod hover;
mod navigation;
mod outline;
mod refactor;
#[cfg(test)]
mod tests;
mod transport;
mod workspace;

use std::error::Error;
use std::path::PathBuf;
use std::sync::mpsc::Receiver;
use std::time::Duration;

use diagnostics::Published;
use gen_lsp_types::{self as lsp, LspNotificationMethod, LspRequestMethod, Uri};
use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use serde::Serialize;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use transport::{Incoming, send, send_json};
use workspace::Workspace;

use crate::content::{Diagnostics, Loader};

/// A check waits for a pause this long, so that a burst of edits costs one load.
const PAUSE: Duration = Duration::from_millis(5);

type Served<T = ()> = Result<T, Box<dyn Error>>;

/// Serves the editor on standard input and output, until it says to exit.
///
/// `loader` has the nodes and the units, and no sources. With no `paths`, the content is the workspace.
pub(crate) fn serve(loader: Loader, paths: Vec<PathBuf>) -> Served {
    let mut server = Server {
        messages: transport::listen()?,
        stage: Stage::Starting,
        client: Client::default(),
        workspace: Workspace::new(loader, paths),
        found: Diagnostics::default(),
        published: Published::default(),
        needs_check: false,
    };
    server.run()?;
    if server.stage == Stage::ShutDown { Ok(()) } else { Err("the editor left without a shutdown".into()) }
}

fn capabilities(client: Client) -> Value {
    json!({
        "textDocumentSync": {"openClose": true, "change": lsp::TextDocumentSyncKind::Full, "save": true},
        "completionProvider": {"triggerCharacters": ["\"", "("]},
        "hoverProvider": true,
        "definitionProvider": true,
        "referencesProvider": true,
        "documentSymbolProvider": true,
        "workspaceSymbolProvider": true,
        "renameProvider": if client.prepares_renames { json!({"prepareProvider": true}) } else { json!(true) },
        "codeActionProvider": client.takes_edits_as_actions,
        "workspace": {"workspaceFolders": {"supported": true, "changeNotifications": true}},
    })
}

/// What the editor has said that it can take.
#[derive(Clone, Copy, Default)]
struct Client {
    markdown: bool,
    nested_symbols: bool,
    snippets: bool,
    prepares_renames: bool,
    takes_edits_as_actions: bool,
    watches_files: bool,
}

impl Client {
    /// Only these few fields are read, so no oddity in the rest can stop the server.
    fn new(capabilities: &Value) -> Client {
        let document = &capabilities["textDocument"];
        let formats = document["hover"]["contentFormat"].as_array();
        Client {
            markdown: formats.is_some_and(|formats| formats.contains(&json!("markdown"))),
            nested_symbols: document["documentSymbol"]["hierarchicalDocumentSymbolSupport"] == true,
            snippets: document["completion"]["completionItem"]["snippetSupport"] == true,
            prepares_renames: document["rename"]["prepareSupport"] == true,
            takes_edits_as_actions: document["codeAction"]["codeActionLiteralSupport"].is_object(),
            watches_files: capabilities["workspace"]["didChangeWatchedFiles"]["dynamicRegistration"] == true,
        }
    }
}

/// The paths of a list of workspace folders.
fn folders(list: &Value) -> Vec<PathBuf> {
    let uris = list.as_array().into_iter().flatten().filter_map(|folder| folder["uri"].as_str());
    uris.filter_map(|uri| Uri::parse(uri).ok()?.to_file_path().ok()).collect()
}

#[derive(PartialEq)]
enum Stage {
    Starting,
    Serving,
    ShutDown,
}

struct Server {
    messages: Receiver<Incoming>,
    stage: Stage,
    client: Client,
    workspace: Workspace,
    /// By the last check.
    found: Diagnostics,
    published: Published,
    needs_check: bool,
}

impl Server {
    fn run(&mut self) -> Served {
        while let Some(message) = self.next_message()? {
            match message {
                Err(refusal) => send_json(&refusal)?,
                Ok(Message::Request(request)) => send(self.answer(request)?)?,
                Ok(Message::Notification(note)) if self.stage == Stage::Serving => {
                    if note.method == "initialized" && self.client.watches_files {
                        send(request_to_watch_files())?;
                    }
                    if let Err(error) = self.take_note(note) {
                        let message = format!("a notification was ignored: {error}");
                        let params = lsp::LogMessageParams { kind: lsp::MessageType::Warning, message };
                        send(notification_of::<lsp::LogMessageNotification>(params))?;
                    }
                }
                Ok(_) => {}
            }
        }
        Ok(())
    }

    /// Waits for a message, and checks the content first if the editor has nothing more to say.
    fn next_message(&mut self) -> Served<Option<Incoming>> {
        if self.needs_check && self.stage == Stage::Serving {
            if let Ok(message) = self.messages.recv_timeout(PAUSE) {
                return Ok(Some(message));
            }
            self.check()?;
        }
        Ok(self.messages.recv().ok())
    }

    fn check(&mut self) -> Served {
        self.needs_check = false;
        self.workspace.refresh();
        // It is kept until the editor has been told, because freeing much content takes a while.
        let loaded = self.workspace.load();
        self.found = loaded.as_ref().map_or_else(Clone::clone, |content| content.warnings().clone());
        for message in self.published.update(&self.workspace, &self.found) {
            send(message)?;
        }
        Ok(())
    }

    fn initialize(&mut self, params: &Value) -> Value {
        self.stage = Stage::Serving;
        self.client = Client::new(&params["capabilities"]);
        let mut open = folders(&params["workspaceFolders"]);
        if open.is_empty() {
            open = folders(&json!([{"uri": params["rootUri"]}]));
        }
        self.workspace.change_folders(open, &[]);
        let server_info = json!({"name": "aggro", "version": env!("CARGO_PKG_VERSION")});
        json!({"capabilities": capabilities(self.client), "serverInfo": server_info})
    }

    fn answer(&mut self, request: Request) -> Served<Response> {
        let refusal = |code: ErrorCode, message: &str| {
            Response::new_err(request.id.clone(), code as i32, message.into())
        };
        Ok(match (&self.stage, request.method.as_str().into()) {
            (Stage::Starting, LspRequestMethod::Initialize) => {
                Response::new_ok(request.id, self.initialize(&request.params))
            }
            (Stage::Starting, _) => refusal(ErrorCode::ServerNotInitialized, "`initialize` must come first"),
            (Stage::ShutDown, _) => refusal(ErrorCode::InvalidRequest, "the server has been shut down"),
            (Stage::Serving, LspRequestMethod::Shutdown) => {
                self.stage = Stage::ShutDown;
                Response::new_ok(request.id, ())
            }
            (Stage::Serving, method) => {
                // A fix must fit the text as it is now.
                if self.needs_check && method == LspRequestMethod::TextDocumentCodeAction {
                    self.check()?;
                }
                self.workspace.refresh();
                self.answer_about_content(request)
            }
        })
    }

    fn answer_about_content(&self, request: Request) -> Response {
        let Server { workspace, client, found, .. } = self;
        match request.method.as_str().into() {
            LspRequestMethod::TextDocumentCompletion => {
                respond(request, |at| Ok(completion::complete(workspace, &at, client.snippets)))
            }
            LspRequestMethod::TextDocumentHover => {
                respond(request, |at| Ok(hover::hover(workspace, &at, client.markdown)))
            }
            LspRequestMethod::TextDocumentDefinition => {
                respond(request, |at| Ok(navigation::definition(workspace, &at)))
            }
            LspRequestMethod::TextDocumentReferences => respond(request, |params: lsp::ReferenceParams| {
                let at = &params.text_document_position_params;
                Ok(navigation::references(workspace, at, params.context.include_declaration))
            }),
            LspRequestMethod::TextDocumentDocumentSymbol => {
                respond(request, |params: lsp::DocumentSymbolParams| {
                    let document = workspace.content(&params.text_document.uri);
                    Ok(document.map(|document| outline::outline(workspace, document, client.nested_symbols)))
                })
            }
            LspRequestMethod::WorkspaceSymbol => respond(request, |params: lsp::WorkspaceSymbolParams| {
                Ok(navigation::symbols(workspace, &params.query))
            }),
            LspRequestMethod::TextDocumentPrepareRename => {
                respond(request, |at| refactor::prepare_rename(workspace, &at))
            }
            LspRequestMethod::TextDocumentRename => respond(request, |params: lsp::RenameParams| {
                refactor::rename(workspace, &params.text_document_position_params, &params.new_name)
            }),
            LspRequestMethod::TextDocumentCodeAction => respond(request, |params: lsp::CodeActionParams| {
                Ok(refactor::quick_fixes(workspace, found, &params.text_document.uri, params.range))
            }),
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
            LspNotificationMethod::WorkspaceDidChangeWorkspaceFolders => {
                let event = &notification.params["event"];
                self.workspace.change_folders(folders(&event["added"]), &folders(&event["removed"]));
            }
            LspNotificationMethod::Initialized
            | LspNotificationMethod::TextDocumentDidSave
            | LspNotificationMethod::WorkspaceDidChangeWatchedFiles => {
                self.workspace.disk_may_have_changed();
            }
            _ => return Ok(()),
        }
        self.needs_check = true;
        Ok(())
    }
}

/// Then a file that is changed outside the editor, as by `git checkout`, is checked at once.
fn request_to_watch_files() -> Request {
    // A folder that is moved or deleted is told of as one change, under its own name.
    const MADE_OR_DELETED: u8 = 1 | 4;
    let watchers =
        json!([{"globPattern": "**/*.{ron,RON}"}, {"globPattern": "**/*", "kind": MADE_OR_DELETED}]);
    let params = json!({"registrations": [{
        "id": "content",
        "method": LspNotificationMethod::WorkspaceDidChangeWatchedFiles,
        "registerOptions": {"watchers": watchers},
    }]});
    Request::new(1.into(), LspRequestMethod::ClientRegisterCapability.into(), params)
}

fn respond<P: DeserializeOwned, R: Serialize>(
    request: Request,
    answer: impl FnOnce(P) -> Result<R, String>,
) -> Response {
    match serde_json::from_value(request.params).map(answer) {
        Ok(Ok(result)) => Response::new_ok(request.id, result),
        Ok(Err(reason)) => Response::new_err(request.id, ErrorCode::RequestFailed as i32, reason),
        Err(error) => Response::new_err(request.id, ErrorCode::InvalidParams as i32, error.to_string()),
    }
}

fn notification_of<N: lsp::Notification>(params: N::Params) -> Message {
    Notification::new(N::METHOD.into(), params).into()
}
