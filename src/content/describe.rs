//! What nodes there are, with their settings and defaults, as their own types report them.

use super::language::{Field, KEYWORDS, SERVICE_FIELDS};
use crate::nodes::{Recipe, Registry};
use crate::npc::NodeKind;
use crate::syntax::source::Span;
use crate::syntax::{Arg, De, Form, Syntax, Unlinked, parse};

/// One node that content may use.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct NodeDescription {
    /// Its name in RON.
    pub name: String,
    /// What part it plays.
    pub kind: NodeKind,
    /// What it does.
    pub about: &'static str,
    /// Its settings.
    pub settings: Vec<SettingDescription>,
}

/// One setting of a node.
#[derive(Clone, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub struct SettingDescription {
    /// Its name in RON.
    pub name: String,
    /// Whether it must be given.
    pub required: bool,
    /// Its default in RON, if it has one. Distances are at 100 units a metre.
    pub default: Option<String>,
}

/// As `name: default`, `name` if it is required, or `name?` if it is optional.
impl std::fmt::Display for SettingDescription {
    fn fmt(&self, f: &mut std::fmt::Formatter) -> std::fmt::Result {
        match &self.default {
            Some(default) => write!(f, "{}: {default}", self.name),
            None => write!(f, "{}{}", self.name, if self.required { "" } else { "?" }),
        }
    }
}

impl Registry {
    /// Every node that content may use, in order of kind and name.
    pub fn describe(&self) -> Vec<NodeDescription> {
        let keywords =
            KEYWORDS.iter().filter(|keyword| !keyword.is_replaced_in(self)).map(|keyword| NodeDescription {
                name: keyword.name.into(),
                kind: keyword.kind,
                about: keyword.about,
                settings: keyword.fields().map(listed_setting).collect(),
            });
        let registered = self.0.iter().map(|(name, recipe)| {
            let mut settings = settings_of(recipe);
            if recipe.kind == NodeKind::Service {
                settings.extend(SERVICE_FIELDS.map(listed_setting));
            }
            NodeDescription { name: name.clone(), kind: recipe.kind, about: recipe.about, settings }
        });
        let mut all: Vec<_> = keywords.chain(registered).collect();
        all.sort_by(|a, b| (a.kind, &a.name).cmp(&(b.kind, &b.name)));
        all
    }
}

impl Recipe {
    pub(super) fn has_setting(&self, name: &str) -> bool {
        settings_of(self).iter().any(|setting| setting.name == name)
    }
}

fn listed_setting((name, default): Field) -> SettingDescription {
    let written = default.filter(|default| !default.is_empty()).map(String::from);
    SettingDescription { name: name.into(), required: default.is_none(), default: written }
}

/// Finds a node's settings by building it from no fields, adding a placeholder for each field that it
/// reports as missing. The built node, written back as RON, shows the defaults of the rest.
fn settings_of(recipe: &Recipe) -> Vec<SettingDescription> {
    let span = Span::default();
    let mut required = Vec::<Arg>::new();
    let text = loop {
        let mistake = match (recipe.echo)(De::new(&Syntax::group("", required.clone(), span), &Unlinked)) {
            Ok(text) => break text,
            Err(mistake) => mistake,
        };
        match mistake.missing.filter(|&field| required.iter().all(|arg| *arg.label != *field)) {
            Some(field) => required.push(Arg {
                label: field.into(),
                span,
                value: Syntax { span, form: Form::Placeholder },
            }),
            None => break Syntax::group("", required.clone(), span).to_string(),
        }
    };
    let echoed = parse(&text, &mut Vec::new()).unwrap_or_default();
    let describe = |Arg { label, value, .. }: &Arg| {
        let required = required.iter().any(|arg| arg.label == *label);
        let default = (!required && value.name() != "None").then(|| value.unwrapped().to_string());
        SettingDescription { name: label.to_string(), required, default }
    };
    echoed.iter().flat_map(Syntax::args).map(describe).collect()
}
