//! Serde's views of lists, maps, fields and variants. Each places the mistakes made inside it.
//!
//! What is generic here is compiled again for every type that is read, so it only calls what is not.

use std::sync::LazyLock;

use rustc_hash::FxHashSet;
use serde::de::value::BorrowedStrDeserializer;
use serde::de::{DeserializeSeed, EnumAccess, Error, MapAccess, SeqAccess, VariantAccess, Visitor};

use super::de::{FieldId, Number, PLACEHOLDER};
use super::source::Span;
use super::{Arg, De, Form, Mistake, Syntax, Wanted};

static UNIT: LazyLock<Syntax> = LazyLock::new(|| Syntax::group("", Vec::new(), Span::default()));

/// Where the elements of a list or a tuple come from.
#[derive(Clone, Copy)]
pub(super) enum Items<'a> {
    /// A list can do without an element that is a mistake. The others cannot.
    List(&'a [Syntax]),
    Args(&'a [Arg]),
    Repeated(&'a Syntax, usize),
    /// The parts of a place that was written with two, or of an actor that is remapped.
    Numbers([Number; 3], usize),
}

impl<'a> Items<'a> {
    pub fn len(&self) -> usize {
        match *self {
            Items::List(items) => items.len(),
            Items::Args(args) => args.len(),
            Items::Repeated(_, count) | Items::Numbers(_, count) => count,
        }
    }

    pub fn get(&self, index: usize, outer: &De<'a>) -> Option<De<'a>> {
        Some(match *self {
            _ if index >= self.len() => return None,
            Items::List(items) => outer.to(&items[index]),
            Items::Args(args) => outer.to(&args[index].value),
            Items::Repeated(item, _) => outer.to(item),
            Items::Numbers(numbers, _) => outer.holding(numbers[index]),
        })
    }
}

pub(super) struct Elements<'a> {
    /// The element being read.
    de: De<'a>,
    items: Items<'a>,
    next: usize,
    can_drop: bool,
}

impl<'a> Elements<'a> {
    pub fn new(de: &De<'a>, items: Items<'a>, can_drop: bool) -> Self {
        Elements { de: *de, items, next: 0, can_drop }
    }

    #[inline(never)]
    fn advance(&mut self) -> bool {
        self.next += 1;
        self.items.get(self.next - 1, &self.de).map(|item| self.de = item).is_some()
    }

    #[cold]
    fn place(&self, mistake: Mistake) -> Mistake {
        match self.items {
            // Only a type that takes three floats can be a place.
            Items::Numbers(..) => Mistake::invalid_length(2, &super::de::THREE_VALUES),
            _ if self.can_drop => self.de.place(mistake).dropping(self.de.written.span),
            _ => self.de.place(mistake),
        }
    }
}

impl<'a> SeqAccess<'a> for Elements<'a> {
    type Error = Mistake;

    #[inline(never)]
    fn next_element_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Mistake> {
        if !self.advance() {
            return Ok(None);
        }
        match seed.deserialize(&self.de) {
            Ok(value) => Ok(Some(value)),
            Err(mistake) => Err(self.place(mistake)),
        }
    }
}

/// The fields of a struct.
pub(super) struct Fields<'a> {
    group: De<'a>,
    /// `None` for a type that takes any.
    known: Option<&'static [&'static str]>,
    next: usize,
    label: &'a str,
    value: De<'a>,
}

impl<'a> Fields<'a> {
    pub fn new(de: &De<'a>, known: Option<&'static [&'static str]>) -> Self {
        Fields { group: *de, known, next: 0, label: "", value: de.to(&PLACEHOLDER) }
    }

    pub fn expect_none(de: &De) -> Result<(), Mistake> {
        Fields::new(de, Some(&[])).next_label().map(drop)
    }

    /// Moves to the next field that is given, and returns whether there is one.
    #[inline(never)]
    fn advance(&mut self) -> Result<bool, Mistake> {
        while self.next_label()? {
            if self.none().is_none_or(|field| !self.group.not_optional.contains(&field)) {
                return Ok(true);
            }
        }
        Ok(false)
    }

    /// The field being read, if its value is `None`.
    fn none(&self) -> Option<FieldId> {
        let fields = self.known.filter(|_| self.value.written.is_none() && !self.group.is_stored())?;
        Some(FieldId { fields, index: fields.iter().position(|field| *field == self.label)? })
    }

    fn next_label(&mut self) -> Result<bool, Mistake> {
        let index = self.next;
        self.next += 1;
        if self.group.is_placeholder() {
            return Ok(self
                .known
                .and_then(|known| known.get(index))
                .map(|label| self.label = label)
                .is_some());
        }
        let args = self.group.syntax.args();
        let Some(Arg { label, span, value }) = args.get(index) else { return Ok(false) };
        (self.label, self.value) = (label, self.group.to(value));
        if let (Some(known), "") = (self.known, self.label) {
            self.value.wants(Wanted::Field(known))?;
        }
        let mistake = match self.known {
            Some([]) if label.is_empty() => Mistake::new("this takes no settings", "remove the brackets"),
            known if label.is_empty() => {
                let example = known.and_then(|known| known.get(index)).unwrap_or(&"name");
                Mistake::new("this value has no field name", format!("name it, as in `{example}: ...`"))
            }
            // A save may hold a field that its type has since lost.
            Some(_) if self.group.is_stored() => return Ok(true),
            Some(known) if !known.contains(&self.label) => Mistake::unknown_field(label, known),
            Some(_) if args[..index].iter().any(|earlier| earlier.label == *label) => {
                Mistake::duplicate(label)
            }
            _ => return Ok(true),
        };
        Err(mistake.at(*span).dropping(value.span))
    }

    #[cold]
    fn place(&self, mistake: Mistake) -> Mistake {
        let mut mistake = self.value.place(mistake).dropping(self.value.written.span);
        mistake.refused_none = self.none().or(mistake.refused_none);
        mistake
    }
}

impl<'a> MapAccess<'a> for Fields<'a> {
    type Error = Mistake;

    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Mistake> {
        match self.advance() {
            Ok(true) => match seed.deserialize(BorrowedStrDeserializer::new(self.label)) {
                Ok(key) => Ok(Some(key)),
                Err(mistake) => Err(self.place(mistake)),
            },
            Ok(false) => Ok(None),
            Err(mistake) => Err(mistake),
        }
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        match seed.deserialize(&self.value) {
            Err(mistake) => Err(self.place(mistake)),
            value => value,
        }
    }
}

/// The entries of a map. For a type that takes a map, fields are entries too, and so is `Name(..)` as a whole.
pub(super) struct Entries<'a> {
    fields: Fields<'a>,
    is_tagged: bool,
    /// `None` while the key is the name in `fields.label`.
    key: Option<De<'a>>,
    seen: FxHashSet<String>,
}

impl<'a> Entries<'a> {
    pub fn new(de: &De<'a>, is_tagged: bool) -> Self {
        Entries { fields: Fields::new(de, None), is_tagged, key: None, seen: FxHashSet::default() }
    }

    #[inline(never)]
    fn advance(&mut self) -> Result<bool, Mistake> {
        let Entries { fields, seen, .. } = self;
        let de = fields.group;
        if self.is_tagged {
            fields.label = de.syntax.name();
            fields.value = match de.syntax.args() {
                [only] if only.label.is_empty() => de.to(&only.value),
                _ => de.contents(),
            };
            fields.next += 1;
            return Ok(fields.next == 1);
        }
        let Form::Map(entries) = &de.syntax.form else {
            let has_next = fields.advance()?;
            if has_next && !seen.insert(fields.label.into()) {
                let Arg { span, value, .. } = &de.syntax.args()[fields.next - 1];
                return Err(Mistake::duplicate(fields.label).at(*span).dropping(value.span));
            }
            return Ok(has_next);
        };
        let Some((key, value)) = entries.get(fields.next) else { return Ok(false) };
        (self.key, fields.value) = (Some(de.to(key)), de.to(value));
        fields.next += 1;
        // A wide number is displayed rounded, so two that differ may look the same.
        let identity =
            || if let Form::Wide { .. } = key.form { format!("{:?}", key.form) } else { key.to_string() };
        if de.is_stored() || seen.insert(identity()) {
            return Ok(true);
        }
        let mistake = Mistake::new(format!("duplicate name {key}"), "remove or rename one of the two");
        Err(mistake.at(key.span).dropping(value.span))
    }

    #[cold]
    fn place(&self, mistake: Mistake, part: Option<&De>) -> Mistake {
        let mistake = part.unwrap_or(&self.fields.value).place(mistake);
        if self.is_tagged { mistake } else { mistake.dropping(self.fields.value.written.span) }
    }
}

impl<'a> MapAccess<'a> for Entries<'a> {
    type Error = Mistake;

    #[inline(never)]
    fn next_key_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<Option<S::Value>, Mistake> {
        if !self.advance()? {
            return Ok(None);
        }
        let key = match &self.key {
            Some(key) => seed.deserialize(key),
            None => seed.deserialize(BorrowedStrDeserializer::new(self.fields.label)),
        };
        match key {
            Ok(key) => Ok(Some(key)),
            Err(mistake) => Err(self.place(mistake, self.key.as_ref())),
        }
    }

    #[inline(never)]
    fn next_value_seed<S: DeserializeSeed<'a>>(&mut self, seed: S) -> Result<S::Value, Mistake> {
        match seed.deserialize(&self.fields.value) {
            Err(mistake) => Err(self.place(mistake, None)),
            value => value,
        }
    }
}

pub(super) struct Variant<'a> {
    pub de: De<'a>,
    pub name: &'a str,
}

impl<'a> Variant<'a> {
    /// What stands in the brackets of `Name(value)`.
    #[inline(never)]
    fn inside(&self) -> Result<De<'a>, Mistake> {
        let de = &self.de;
        match (de.syntax.only_value(), &de.syntax.form, de.syntax.args()) {
            (Some(only), ..) => Ok(De { is_whole_variant: true, ..de.to(only) }),
            (_, Form::Placeholder, _) | (_, _, [_, ..]) => Ok(de.contents()),
            // `unwrap_variant_newtypes` writes `Name(())` as `Name()`.
            (_, Form::Group { .. }, _) if de.syntax.span != de.syntax.head() => Ok(de.to(&UNIT)),
            _ => Err(self.needs_value()),
        }
    }

    fn needs_value(&self) -> Mistake {
        Mistake::new(format!("`{}` needs a value", self.name), format!("write `{}(...)`", self.name))
    }

    #[cold]
    fn place(&self, mistake: Mistake, inside: &De) -> Mistake {
        if std::ptr::eq(inside.syntax, &*UNIT) { self.needs_value() } else { inside.place(mistake) }
    }
}

impl<'a> EnumAccess<'a> for &Variant<'a> {
    type Error = Mistake;
    type Variant = Self;

    fn variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<(S::Value, Self), Mistake> {
        Ok((seed.deserialize(BorrowedStrDeserializer::<Mistake>::new(self.name))?, self))
    }
}

impl<'a> VariantAccess<'a> for &Variant<'a> {
    type Error = Mistake;

    #[inline(never)]
    fn unit_variant(self) -> Result<(), Mistake> {
        Fields::expect_none(&self.de)
    }

    #[inline(never)]
    fn newtype_variant_seed<S: DeserializeSeed<'a>>(self, seed: S) -> Result<S::Value, Mistake> {
        let inside = self.inside()?;
        match seed.deserialize(&inside) {
            Err(mistake) => Err(self.place(mistake, &inside)),
            value => value,
        }
    }

    fn tuple_variant<V: Visitor<'a>>(self, length: usize, visitor: V) -> Result<V::Value, Mistake> {
        visitor.visit_seq(self.de.contents().tuple(length)?)
    }

    fn struct_variant<V: Visitor<'a>>(
        self,
        fields: &'static [&'static str],
        visitor: V,
    ) -> Result<V::Value, Mistake> {
        visitor.visit_map(Fields::new(&self.de, Some(fields)))
    }
}
