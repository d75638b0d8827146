//! Tells the editor what a load finds, in each file where that has changed.

use std::collections::BTreeMap;

use gen_lsp_types::{self as lsp, Uri};
use lsp_server::Message;

use super::document::Document;
use super::notification_of;
use super::workspace::Workspace;
use crate::base::printable;
use crate::content::{Diagnostic, Diagnostics, Severity};

/// What the editor is showing.
#[derive(Default)]
pub struct Published {
    by_file: BTreeMap<Uri, Vec<lsp::Diagnostic>>,
    /// The mistakes that have no place in a file.
    unplaced: Vec<String>,
}

impl Published {
    /// Returns the messages that make the editor show what a load has found.
    pub fn update(&mut self, workspace: &Workspace, found: &Diagnostics) -> Vec<Message> {
        let now = Published::of(workspace, found);
        let publish = |uri: &Uri, diagnostics: &[lsp::Diagnostic]| {
            let params = lsp::PublishDiagnosticsParams::new(uri.clone(), None, diagnostics.into());
            notification_of::<lsp::PublishDiagnosticsNotification>(params)
        };
        let mut messages = Vec::new();
        for uri in self.by_file.keys().filter(|uri| !now.by_file.contains_key(uri)) {
            messages.push(publish(uri, &[]));
        }
        for (uri, diagnostics) in &now.by_file {
            if self.by_file.get(uri) != Some(diagnostics) {
                messages.push(publish(uri, diagnostics));
            }
        }
        for text in now.unplaced.iter().filter(|text| !self.unplaced.contains(text)) {
            let params = lsp::ShowMessageParams::new(lsp::MessageType::Error, text.clone());
            messages.push(notification_of::<lsp::ShowMessageNotification>(params));
        }
        *self = now;
        messages
    }

    fn of(workspace: &Workspace, found: &Diagnostics) -> Published {
        let documents: BTreeMap<&str, &Document> =
            workspace.all_content().into_iter().map(|document| (&*document.source.name, document)).collect();
        let mut published = Published::default();
        for root in workspace.missing_roots() {
            published.unplaced.push(format!("there is no `{}`: check the path", root.display()));
        }
        for diagnostic in found {
            match diagnostic.location.as_ref().and_then(|at| documents.get(&*at.file)) {
                Some(document) => {
                    let in_file = published.by_file.entry(document.uri.clone()).or_default();
                    in_file.push(convert(diagnostic, document));
                }
                None => published.unplaced.push(format!("{}: {}", diagnostic.message, diagnostic.cure)),
            }
        }
        published
    }
}

pub fn convert(diagnostic: &Diagnostic, document: &Document) -> lsp::Diagnostic {
    let severity = match diagnostic.severity {
        Severity::Error => lsp::DiagnosticSeverity::Error,
        Severity::Warning => lsp::DiagnosticSeverity::Warning,
    };
    lsp::Diagnostic {
        range: document.range(diagnostic.span),
        severity: Some(severity),
        source: Some("aggro".into()),
        message: format!("{}\n{}", printable(&diagnostic.message), printable(&diagnostic.cure)).into(),
        ..Default::default()
    }
}
