//! Finds the settings of a node that has a Rust type, by asking that type to read what is no real value.

use std::cell::Cell;

use super::{Echo, Maker, Setting, SettingKind};
use crate::base::{Checks, NameKind, ParamKind};
use crate::syntax::{Arg, De, Form, Link, Mistake, Span, Syntax, Unlinked, Wanted, parse};

/// Reads a value as some type, and drops it.
pub(crate) type Reader<'a> = &'a dyn Fn(De) -> Result<(), Mistake>;

/// Builds the node from no fields, adding a placeholder for each field that it reports as missing. The built node,
/// written back as RON, shows the defaults of the rest.
pub(crate) fn settings_of(echo: Echo, make: &Maker) -> Vec<Setting> {
    let mut required = Vec::<Arg>::new();
    let text = loop {
        let mistake = match echo(De::new(&group("", required.clone()), &Unlinked)) {
            Ok(text) => break text,
            Err(mistake) => mistake,
        };
        match mistake.missing.as_deref().filter(|&field| required.iter().all(|arg| *arg.label != *field)) {
            Some(field) => required.push(arg(field, value(Form::Placeholder))),
            None => break group("", required.clone()).to_string(),
        }
    };
    let mut settings = Vec::new();
    for Arg { label, value, .. } in
        parse(&text, &mut Vec::new()).unwrap_or_default().iter().flat_map(Syntax::args)
    {
        let read = |de: De| echo(de.to(&group("", vec![arg(label, de.syntax.clone())]))).map(drop);
        let mut setting = setting_read_by(label, &read).within(bounds_of(label, &required, make));
        setting.required = required.iter().any(|arg| arg.label == *label);
        setting.default =
            (!setting.required && value.name() != "None").then(|| value.unwrapped().to_string());
        settings.push(setting);
    }
    settings
}

/// A required setting that takes what `read` does.
pub(crate) fn setting_read_by(name: &str, read: Reader) -> Setting {
    let (wanted, linked) = ask(read, &value(Form::Probe));
    let (mut kind, mut varies) = (kind_of(wanted, linked), matches!(linked, Some((NameKind::Param(_), _))));
    if linked.is_none() && wanted == Some(Wanted::List) {
        let (wanted, linked) = ask(read, &value(Form::List(vec![value(Form::Probe)])));
        kind = SettingKind::List(Box::new(kind_of(wanted, linked)));
        varies = matches!(linked, Some((NameKind::Param(_), _)));
    }
    Setting { varies, ..Setting::new(name, kind) }
}

/// What a type wants in the place of a probe. And the first value on the way there that the loader would look up,
/// with where its span starts.
pub(crate) fn ask(read: Reader, probe: &Syntax) -> (Option<Wanted>, Option<(NameKind, usize)>) {
    let link = FirstLink::default();
    let wanted = read(De::new(probe, &link).contents()).err().and_then(|mistake| mistake.wanted);
    (wanted, link.0.get())
}

fn kind_of(wanted: Option<Wanted>, linked: Option<(NameKind, usize)>) -> SettingKind {
    use SettingKind as K;
    match (linked.map(|(kind, _)| kind), wanted) {
        (Some(NameKind::Key(kind)), _) => K::Key(kind),
        (Some(NameKind::Ability | NameKind::Param(ParamKind::Ability)), _) => K::Ability,
        (Some(NameKind::Definition | NameKind::Param(ParamKind::Definition)), _) => K::Definition,
        (Some(NameKind::Conditions), _) => K::Guards,
        (Some(NameKind::Param(ParamKind::Count)), _) => K::Whole,
        (Some(NameKind::Param(ParamKind::Distance)), _) => K::Distance,
        (Some(NameKind::Param(ParamKind::Value)), _) => K::Value,
        (Some(_), Some(Wanted::Tuple(2))) => K::Offset,
        (_, Some(Wanted::Tuple(3))) => K::Place,
        (_, Some(Wanted::Bool)) => K::Bool,
        (_, Some(Wanted::Number)) => K::Number,
        (_, Some(Wanted::Text)) => K::Text,
        (_, Some(Wanted::Signal)) => K::Signal,
        (_, Some(Wanted::Variant(words))) => K::Choice(words.iter().map(|&word| word.into()).collect()),
        _ => K::Other,
    }
}

/// What the node's own checks allow for a setting.
fn bounds_of(setting: &str, required: &[Arg], make: &Maker) -> crate::base::Allowed {
    let mut args = Vec::from_iter(required.iter().filter(|arg| *arg.label != *setting).cloned());
    args.push(arg(setting, group("Some", vec![arg("", value(Form::Placeholder))])));
    let mut checks = Checks::asking_about(setting);
    _ = make(De::new(&group("", args), &Unlinked), &mut checks, &mut Vec::new());
    checks.allowed()
}

fn value(form: Form) -> Syntax {
    Syntax { span: Span::default(), form }
}

fn group(name: &str, args: Vec<Arg>) -> Syntax {
    Syntax::group(name, args, Span::default())
}

fn arg(label: &str, value: Syntax) -> Arg {
    Arg { label: label.into(), span: Span::default(), value }
}

#[derive(Default)]
struct FirstLink(Cell<Option<(NameKind, usize)>>);

impl Link for FirstLink {
    fn link(&self, kind: NameKind, value: De) -> Result<Option<u64>, Mistake> {
        if self.0.get().is_none() && value.syntax.form != Form::Placeholder {
            self.0.set(Some((kind, value.syntax.span.start as usize)));
        }
        Unlinked.link(kind, value)
    }
}
