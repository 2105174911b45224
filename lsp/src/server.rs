//! The server's loop: its state, and which feature answers which message.

use std::io;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::rc::Rc;
use std::sync::mpsc::Receiver;

use lsp_server::{ErrorCode, Message, Notification, Request, Response};
use lsp_types::notification::{
    DidChangeTextDocument, DidChangeWatchedFiles, DidChangeWorkspaceFolders, DidCloseTextDocument, DidOpenTextDocument,
    DidSaveTextDocument, Exit, LogMessage, Notification as NotificationKind, PublishDiagnostics,
};
use lsp_types::request::{
    Completion, DocumentHighlightRequest, DocumentSymbolRequest, GotoDefinition, HoverRequest, Initialize,
    PrepareRenameRequest, References, Rename, Request as RequestKind, Shutdown, SignatureHelpRequest,
    WorkspaceSymbolRequest,
};
use lsp_types::{Diagnostic, InitializeParams, LogMessageParams, MessageType, PublishDiagnosticsParams, Uri};
use serde_json::{Value, json};

use crate::features::{completion, diagnostics, hover, navigation, signatures, symbols};
use crate::files::{File, Workspace, path_of};
use crate::packages::{Packages, Search};
use crate::transport::{Incoming, write_refusal};

/// Why a request has failed.
pub struct Refusal(ErrorCode, String);

impl Refusal {
    pub fn new(message: impl Into<String>) -> Refusal {
        Refusal(ErrorCode::RequestFailed, message.into())
    }
}

#[derive(PartialEq)]
enum Stage {
    Starting,
    Running,
    ShutDown,
}

struct Server {
    stage: Stage,
    workspace: Workspace,
    /// The open documents whose diagnostics may have changed. The last is the most urgent.
    outdated: Vec<Uri>,
    /// What was sent last for each open document.
    published: Vec<PublishDiagnosticsParams>,
    outbox: Vec<Message>,
}

/// Gives whether the client has asked for a shutdown.
pub fn run(messages: &Receiver<Incoming>, search: Search) -> io::Result<bool> {
    let workspace = Workspace::new(Packages::new(search));
    let mut server = Server { stage: Stage::Starting, workspace, outdated: vec![], published: vec![], outbox: vec![] };
    let mut output = io::stdout().lock();
    loop {
        // Diagnostics wait until no message does, so a burst of edits is checked once.
        let next = if server.outdated.is_empty() { messages.recv().ok() } else { messages.try_recv().ok() };
        match next {
            Some(Ok(Message::Notification(notification))) if notification.method == Exit::METHOD => break,
            Some(Ok(Message::Notification(notification))) => server.guarded(|server| server.notice(notification)),
            Some(Ok(Message::Request(request))) => server.answer(request),
            Some(Ok(Message::Response(_))) => {}
            Some(Err(refusal)) => write_refusal(&refusal, &mut output)?,
            None if let Some(uri) = server.outdated.pop() => server.guarded(|server| server.check(&uri)),
            None => break,
        }
        server.outbox.drain(..).try_for_each(|message| message.write(&mut output))?;
    }
    Ok(server.stage == Stage::ShutDown)
}

/// A bug in one feature should not end the editor's session.
fn contained<T>(run: impl FnOnce() -> Result<T, Refusal>) -> Result<T, Refusal> {
    let bug = || Refusal(ErrorCode::InternalError, "bug in Fourtrack: its standard error has the place".to_owned());
    catch_unwind(AssertUnwindSafe(run)).unwrap_or_else(|_| Err(bug()))
}

fn invalid(error: serde_json::Error) -> Refusal {
    Refusal(ErrorCode::InvalidParams, format!("the parameters are not valid: {error}"))
}

fn params<Kind: NotificationKind>(notification: Notification) -> Result<Kind::Params, Refusal> {
    serde_json::from_value(notification.params).map_err(invalid)
}

impl Server {
    fn answer(&mut self, request: Request) {
        let id = request.id.clone();
        let response = match contained(|| self.result_of(request)) {
            Ok(result) => Response::new_ok(id, result),
            Err(Refusal(code, message)) => Response::new_err(id, code as i32, message),
        };
        self.outbox.push(response.into());
    }

    fn result_of(&mut self, Request { method, params, .. }: Request) -> Result<Value, Refusal> {
        let out_of_turn = |message: &str| Err(Refusal(ErrorCode::InvalidRequest, message.to_owned()));
        match (method.as_str(), &self.stage) {
            (Initialize::METHOD, Stage::Starting) => self.initialize(params),
            (_, Stage::Starting) => {
                Err(Refusal(ErrorCode::ServerNotInitialized, "`initialize` must come first".into()))
            }
            (_, Stage::ShutDown) => out_of_turn("the server has been shut down"),
            (Initialize::METHOD, _) => out_of_turn("the server has been initialized"),
            (Shutdown::METHOD, _) => {
                self.stage = Stage::ShutDown;
                self.outdated.clear();
                Ok(Value::Null)
            }
            (Completion::METHOD, _) => self.call::<Completion>(params, completion::complete),
            (HoverRequest::METHOD, _) => self.call::<HoverRequest>(params, hover::hover),
            (SignatureHelpRequest::METHOD, _) => self.call::<SignatureHelpRequest>(params, signatures::help),
            (GotoDefinition::METHOD, _) => self.call::<GotoDefinition>(params, navigation::definitions),
            (References::METHOD, _) => self.call::<References>(params, navigation::references),
            (DocumentHighlightRequest::METHOD, _) => {
                self.call::<DocumentHighlightRequest>(params, navigation::highlights)
            }
            (PrepareRenameRequest::METHOD, _) => self.call::<PrepareRenameRequest>(params, navigation::prepare_rename),
            (Rename::METHOD, _) => self.call::<Rename>(params, navigation::rename),
            (DocumentSymbolRequest::METHOD, _) => self.call::<DocumentSymbolRequest>(params, symbols::of_document),
            (WorkspaceSymbolRequest::METHOD, _) => self.call::<WorkspaceSymbolRequest>(params, symbols::of_workspace),
            _ => Err(Refusal(ErrorCode::MethodNotFound, format!("the method `{method}` is not supported"))),
        }
    }

    fn call<Kind: RequestKind>(
        &self,
        params: Value,
        feature: fn(&Workspace, Kind::Params) -> Result<Kind::Result, Refusal>,
    ) -> Result<Value, Refusal> {
        let result = feature(&self.workspace, serde_json::from_value(params).map_err(invalid)?)?;
        Ok(json!(result))
    }

    fn initialize(&mut self, mut params: Value) -> Result<Value, Refusal> {
        // Nothing here depends on the client's capabilities, so an unusual one should not fail the start.
        if let Some(params) = params.as_object_mut() {
            params.insert("capabilities".to_owned(), json!({}));
        }
        let params: InitializeParams = serde_json::from_value(params).map_err(invalid)?;
        #[expect(deprecated, reason = "some clients send only the root")]
        let root = params.root_uri;
        let folders = params.workspace_folders.into_iter().flatten().map(|folder| folder.uri);
        self.workspace.folders = folders.chain(root).filter_map(|uri| path_of(&uri)).collect();
        self.workspace.folders.dedup();
        let options = params.initialization_options.unwrap_or_default();
        let stubs = options["definitions"].as_array().into_iter().flatten().chain([&options["definitions"]]);
        let base = self.workspace.folders.first().cloned().unwrap_or_default();
        self.workspace.stubs = stubs.filter_map(Value::as_str).map(|path| base.join(path)).collect();
        self.stage = Stage::Running;
        Ok(json!({
            "serverInfo": { "name": "fourtrack", "version": env!("CARGO_PKG_VERSION") },
            "capabilities": {
                "positionEncoding": "utf-16",
                "textDocumentSync": { "openClose": true, "change": lsp_types::TextDocumentSyncKind::INCREMENTAL, "save": true },
                "completionProvider": { "triggerCharacters": [".", "@", "\\"] },
                "hoverProvider": true,
                "signatureHelpProvider": { "triggerCharacters": ["(", ",", ";"] },
                "definitionProvider": true,
                "referencesProvider": true,
                "documentHighlightProvider": true,
                "renameProvider": { "prepareProvider": true },
                "documentSymbolProvider": true,
                "workspaceSymbolProvider": true,
                "workspace": { "workspaceFolders": { "supported": true, "changeNotifications": true } },
            },
        }))
    }

    /// Runs what has no response, and logs its failure.
    fn guarded(&mut self, run: impl FnOnce(&mut Server) -> Result<(), Refusal>) {
        if let Err(Refusal(_, message)) = contained(|| run(self)) {
            self.send::<LogMessage>(LogMessageParams { typ: MessageType::ERROR, message });
        }
    }

    fn send<Kind: NotificationKind>(&mut self, params: Kind::Params) {
        self.outbox.push(Notification::new(Kind::METHOD.to_owned(), params).into());
    }

    fn notice(&mut self, notification: Notification) -> Result<(), Refusal> {
        let changed = match notification.method.as_str() {
            _ if self.stage != Stage::Running => return Ok(()),
            DidOpenTextDocument::METHOD => {
                let document = params::<DidOpenTextDocument>(notification)?.text_document;
                self.published.retain(|published| published.uri != document.uri);
                self.workspace.open(File::new(document.uri.clone(), document.text, Some(document.version)));
                Some(document.uri)
            }
            DidChangeTextDocument::METHOD => {
                let change = params::<DidChangeTextDocument>(notification)?;
                let uri = change.text_document.uri;
                let mut text = self.open_document(&uri)?.text.clone();
                for change in change.content_changes {
                    text = text.edited(change.range, change.text);
                }
                self.workspace.open(File::new(uri.clone(), text, Some(change.text_document.version)));
                Some(uri)
            }
            DidCloseTextDocument::METHOD => {
                let uri = params::<DidCloseTextDocument>(notification)?.text_document.uri;
                self.workspace.close(&uri);
                self.published.retain(|published| published.uri != uri);
                self.send::<PublishDiagnostics>(PublishDiagnosticsParams::new(uri, Vec::new(), None));
                None
            }
            DidChangeWorkspaceFolders::METHOD => {
                let event = params::<DidChangeWorkspaceFolders>(notification)?.event;
                let is_removed = |path: &_| event.removed.iter().any(|gone| path_of(&gone.uri).as_ref() == Some(path));
                self.workspace.folders.retain(|path| !is_removed(path));
                self.workspace.folders.extend(event.added.iter().filter_map(|folder| path_of(&folder.uri)));
                None
            }
            DidSaveTextDocument::METHOD | DidChangeWatchedFiles::METHOD => {
                self.workspace.packages.forget();
                None
            }
            _ => return Ok(()),
        };
        // Any other document may use what this one defines.
        let others = self.workspace.documents().map(|file| file.uri.clone());
        self.outdated = others.filter(|uri| Some(uri) != changed.as_ref()).collect();
        self.outdated.extend(changed);
        Ok(())
    }

    fn open_document(&self, uri: &Uri) -> Result<Rc<File>, Refusal> {
        let document = self.workspace.documents().find(|file| file.uri == *uri).cloned();
        document.ok_or_else(|| Refusal::new(format!("{} is not open", uri.as_str())))
    }

    fn check(&mut self, uri: &Uri) -> Result<(), Refusal> {
        let file = self.open_document(uri)?;
        let found: Vec<Diagnostic> = diagnostics::of(&self.workspace, &file);
        let params = PublishDiagnosticsParams::new(uri.clone(), found, file.version);
        if !self.published.contains(&params) {
            self.published.retain(|published| published.uri != *uri);
            self.published.push(params.clone());
            self.send::<PublishDiagnostics>(params);
        }
        Ok(())
    }
}
