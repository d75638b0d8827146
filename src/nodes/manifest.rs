//! What a node is and takes, as data. The node reference, the language server and the editor all read it.

use std::fmt;
use std::ops::{Bound, RangeBounds};

use serde::Serialize;

use crate::blackboard::ValueKind;
use crate::npc::NodeKind;

/// One node that content may use.
///
/// A node with a Rust type gets its manifest from that type. Write one yourself for a node that has none, and give it to
/// [`Registry::task_from`](crate::Registry::task_from).
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Manifest {
    /// Its name in RON.
    pub name: String,
    /// What part it plays.
    pub kind: NodeKind,
    /// What it does.
    pub about: String,
    /// Its settings, in the order in which they are usually written.
    pub settings: Vec<Setting>,
}

/// One setting of a node.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub struct Setting {
    /// Its name in RON.
    pub name: String,
    /// What it takes.
    pub kind: SettingKind,
    /// Whether it must be given.
    pub required: bool,
    /// Its default in RON, if it has one. A built-in node's distances are at 100 units a metre.
    pub default: Option<String>,
    /// Whether it also takes `Key("name")`, and for a number a range.
    pub varies: bool,
    /// The least number that it takes.
    pub min: Option<f64>,
    /// Whether `min` itself is refused.
    pub excludes_min: bool,
    /// The greatest number that it takes.
    pub max: Option<f64>,
}

/// What a [`Setting`] takes.
#[derive(Clone, Debug, PartialEq, Serialize)]
#[non_exhaustive]
pub enum SettingKind {
    /// `true` or `false`.
    Bool,
    /// A whole number, from zero up.
    Whole,
    /// A number.
    Number,
    /// A length, in the host's units.
    Distance,
    /// Text in quotes.
    Text,
    /// A position.
    Place,
    /// Two numbers: forward, and left.
    Offset,
    /// The name of a key of this type, or of any.
    Key(Option<ValueKind>),
    /// An ability's tag.
    Ability,
    /// The name of a definition.
    Definition,
    /// The name of a tree.
    Tree,
    /// A built-in signal, or a game's own in quotes.
    Signal,
    /// Any value that a key could hold.
    Value,
    /// One of these words. Some take values in brackets, as `Friends(900)` does.
    Choice(Vec<String>),
    /// A list of these.
    List(Box<SettingKind>),
    /// One node.
    Child,
    /// A list of nodes.
    Children,
    /// A list of decorators.
    Guards,
    /// A list of services.
    Services,
    /// Any other RON.
    Other,
}

impl Manifest {
    /// A manifest with no settings. The method that registers it sets its kind.
    pub fn new(name: &str, about: &str) -> Manifest {
        Manifest { name: name.into(), kind: NodeKind::Task, about: about.into(), settings: Vec::new() }
    }

    /// Adds a setting.
    #[must_use]
    pub fn with(mut self, setting: Setting) -> Manifest {
        self.settings.push(setting);
        self
    }

    /// A setting, by name.
    pub fn setting(&self, name: &str) -> Option<&Setting> {
        self.settings.iter().find(|setting| setting.name == name)
    }
}

impl Setting {
    /// A setting that must be given.
    pub fn new(name: &str, kind: SettingKind) -> Setting {
        use SettingKind as K;
        let varies = matches!(kind, K::Whole | K::Number | K::Distance | K::Text | K::Place)
            || matches!(kind, K::Offset | K::Ability | K::Definition | K::Value);
        Setting {
            name: name.into(),
            kind,
            required: true,
            default: None,
            varies,
            min: None,
            excludes_min: false,
            max: None,
        }
    }

    /// It may be left out, and then has no value.
    #[must_use]
    pub fn optional(self) -> Setting {
        Setting { required: false, ..self }
    }

    /// It may be left out, and then has the value of this RON.
    #[must_use]
    pub fn or(self, default: &str) -> Setting {
        Setting { required: false, default: Some(default.into()), ..self }
    }

    /// The numbers that it takes, as in `0.0..=1.0`.
    #[must_use]
    pub fn within(self, allowed: impl RangeBounds<f64>) -> Setting {
        let number = |bound: Bound<&f64>| match bound {
            Bound::Included(&number) | Bound::Excluded(&number) => Some(number),
            Bound::Unbounded => None,
        };
        let excludes_min = matches!(allowed.start_bound(), Bound::Excluded(_));
        Setting { min: number(allowed.start_bound()), max: number(allowed.end_bound()), excludes_min, ..self }
    }

    pub(crate) fn bounds(&self) -> (Bound<f64>, Bound<f64>) {
        let least = if self.excludes_min { Bound::Excluded } else { Bound::Included };
        (self.min.map_or(Bound::Unbounded, least), self.max.map_or(Bound::Unbounded, Bound::Included))
    }
}

/// As `Name(first, second: 5)`.
impl fmt::Display for Manifest {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        let settings: Vec<_> = self.settings.iter().map(ToString::to_string).collect();
        if settings.is_empty() {
            f.write_str(&self.name)
        } else {
            write!(f, "{}({})", self.name, settings.join(", "))
        }
    }
}

/// As `name: default`, `name` if it is required, or `name?` if it is optional.
impl fmt::Display for Setting {
    fn fmt(&self, f: &mut fmt::Formatter) -> fmt::Result {
        match &self.default {
            Some(default) => write!(f, "{}: {default}", self.name),
            None => write!(f, "{}{}", self.name, if self.required { "" } else { "?" }),
        }
    }
}
