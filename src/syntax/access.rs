//! Serde's views of lists, maps, fields and variants. Each places the mistakes made inside it.

use std::collections::BTreeSet;
use std::sync::LazyLock;

use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::de::{FieldId, PLACEHOLDER};
use super::source::Span;
use super::{Arg, De, Form, Mistake, Syntax, Wanted};

static UNIT: LazyLock<Syntax> = LazyLock::new(|| Syntax::group("", Vec::new(), Span::default()));

fn value<'a, S: DeserializeSeed<'a>>(seed: S, de: De<'a>, syntax: &'a Syntax) -> Result<S::Value, Mistake> {
    seed.deserialize(de.to(syntax)).map_err(|mistake| mistake.at(syntax.head()))
}

pub(super) struct Elements<'a> {
    de: De<'a>,
    items: std::vec::IntoIter<&'a Syntax>,
    /// A list can do without an element; a position cannot.
    droppable: bool,
}

impl<'a> Elements<'a> {
    pub fn new(de: De<'a>, items: Vec<&'a Syntax>, droppable: bool) -> Self {
        Elements { de, items: items.into_iter(), droppable }
    }
}

impl<'a> SeqAccess<'a> for Elements<'a> {
    type Error = Mistake;

    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Mistake> {
        let Some(item) = self.items.next() else { return Ok(None) };
        let dropping = |mistake: Mistake| if self.droppable { mistake.dropping(item.span) } else { mistake };
        value(seed, self.de, item).map(Some).map_err(dropping)
    }
}

pub(super) struct Entries<'a> {
    de: De<'a>,
    entries: std::slice::Iter<'a, (Syntax, Syntax)>,
    seen: BTreeSet<String>,
    value: &'a Syntax,
}

impl<'a> Entries<'a> {
    pub fn new(de: De<'a>, entries: &'a [(Syntax, Syntax)]) -> Self {
        Entries { de, entries: entries.iter(), seen: BTreeSet::new(), value: &PLACEHOLDER }
    }
}

impl<'a> MapAccess<'a> for Entries<'a> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Mistake> {
        let Some((key, entry)) = self.entries.next() else { return Ok(None) };
        self.value = entry;
        // A wide number is displayed rounded, so two that differ may look the same.
        let identity = match key.form {
            Form::Wide { .. } => format!("{:?}", key.form),
            _ => key.to_string(),
        };
        let read = if self.seen.insert(identity) {
            value(seed, self.de, key)
        } else {
            Err(Mistake::new(format!("duplicate name {key}"), "remove or rename one of the two").at(key.span))
        };
        read.map(Some).map_err(|mistake| mistake.dropping(entry.span))
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        value(seed, self.de, self.value).map_err(|mistake| mistake.dropping(self.value.span))
    }
}

pub(super) struct Fields<'a> {
    de: De<'a>,
    known: Option<&'static [&'static str]>,
    next: usize,
    seen: BTreeSet<&'a str>,
    value: &'a Syntax,
    /// The field being read, if its value is `None`.
    none: Option<FieldId>,
}

impl<'a> Fields<'a> {
    pub fn new(de: De<'a>, known: Option<&'static [&'static str]>) -> Self {
        Fields { de, known, next: 0, seen: BTreeSet::new(), value: &PLACEHOLDER, none: None }
    }

    pub fn expect_none(mut self) -> Result<(), Mistake> {
        self.next_label().map(drop)
    }

    /// Moves to the next field that is given.
    fn next_given(&mut self) -> Result<Option<&'a str>, Mistake> {
        while let Some(label) = self.next_label()? {
            self.none = self.known.filter(|_| self.value.is_none()).and_then(|fields| {
                Some(FieldId { fields, index: fields.iter().position(|field| *field == label)? })
            });
            if self.none.is_none_or(|field| !self.de.not_optional.contains(&field)) {
                return Ok(Some(label));
            }
        }
        Ok(None)
    }

    fn next_label(&mut self) -> Result<Option<&'a str>, Mistake> {
        self.next += 1;
        if self.de.syntax.form == Form::Placeholder {
            return Ok(self.known.and_then(|known| known.get(self.next - 1).copied()));
        }
        let Some(Arg { label, span, value }) = self.de.syntax.args().get(self.next - 1) else {
            return Ok(None);
        };
        self.value = value;
        if let (Some(known), "") = (self.known, &**label) {
            self.de.to(value).wants(Wanted::Field(known))?;
        }
        let mistake = match self.known {
            Some([]) if label.is_empty() => Mistake::new("this takes no settings", "remove the brackets"),
            known if label.is_empty() => {
                let example = known.and_then(|known| known.get(self.next - 1)).unwrap_or(&"name");
                Mistake::new("this value has no field name", format!("name it, as in `{example}: ...`"))
            }
            Some(known) if !known.contains(&&**label) => Mistake::unknown_field(label, known),
            _ if !self.seen.insert(label) => {
                Mistake::new(format!("duplicate field `{label}`"), "remove one of the two")
            }
            _ => return Ok(Some(label)),
        };
        Err(mistake.at(*span).dropping(value.span))
    }
}

impl<'a> MapAccess<'a> for Fields<'a> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Mistake> {
        let Some(label) = self.next_given()? else { return Ok(None) };
        let key = seed.deserialize(BorrowedStrDeserializer::<Mistake>::new(label));
        key.map(Some).map_err(|mistake| mistake.at(self.value.head()).dropping(self.value.span))
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        value(seed, self.de, self.value).map_err(|mut mistake| {
            if let Some(field) = self.none {
                mistake.refused_none = Some(Box::new(field));
            }
            mistake.dropping(self.value.span)
        })
    }
}

pub(super) struct Variant<'a> {
    pub de: De<'a>,
    pub name: &'a str,
}

impl<'a> EnumAccess<'a> for Variant<'a> {
    type Error = Mistake;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Mistake> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Mistake>::new(self.name))?, self))
    }
}

impl<'a> VariantAccess<'a> for Variant<'a> {
    type Error = Mistake;

    fn unit_variant(self) -> Result<(), Mistake> {
        Fields::new(self.de, Some(&[])).expect_none()
    }

    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Mistake> {
        let Variant { de, name } = self;
        if let Some(only) = de.syntax.only_value() {
            let inner = De { is_whole_variant: true, ..de.to(only) };
            return seed.deserialize(inner).map_err(|mistake| mistake.at(only.head()));
        }
        let needs_value = || Mistake::new(format!("`{name}` needs a value"), format!("write `{name}(...)`"));
        match (&de.syntax.form, de.syntax.args()) {
            (Form::Placeholder, _) | (_, [_, ..]) => seed.deserialize(de.contents()),
            // `unwrap_variant_newtypes` writes `Name(())` as `Name()`.
            (Form::Group { .. }, _) if de.syntax.span != de.syntax.head() => {
                seed.deserialize(de.to(&UNIT)).map_err(|_| needs_value())
            }
            _ => Err(needs_value()),
        }
    }

    fn tuple_variant<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Mistake> {
        self.de.contents().tuple(length, visitor)
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        self.de.fields(fields, visitor)
    }
}

/// `Name(..)` as a map of one entry, for a type that takes any value.
pub(super) struct Tagged<'a> {
    de: De<'a>,
    told: bool,
}

impl<'a> Tagged<'a> {
    pub fn new(de: De<'a>) -> Self {
        Tagged { de, told: false }
    }
}

impl<'a> MapAccess<'a> for Tagged<'a> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Mistake> {
        let name = BorrowedStrDeserializer::new(self.de.syntax.name());
        if std::mem::replace(&mut self.told, true) { Ok(None) } else { seed.deserialize(name).map(Some) }
    }

    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        match self.de.syntax.args() {
            [only] if only.label.is_empty() => value(seed, self.de, &only.value),
            _ => seed.deserialize(self.de.contents()),
        }
    }
}
