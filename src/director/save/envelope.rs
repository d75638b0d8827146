//! The outside of a save: a version, the host's ids, and the rest as checksummed RON, compressed if it is long.
//!
//! Only this part meets the host's serde format, so that format need not cope with the director's own types
//! or its nodes' states, and ids can be remapped without reading those.

use std::borrow::Cow;
use std::fmt;
use std::marker::PhantomData;

use base64::prelude::{BASE64_STANDARD, Engine};
use serde::de::{self, IgnoredAny, MapAccess, SeqAccess, Visitor};
use serde::{Deserialize, Deserializer, Serialize};

use crate::base::{ActorId, Error, Fingerprint};
use crate::director::AnyId;

const VERSION: u32 = 2;
const FIELDS: &[&str] = &["version", "ids", "checksum", "state"];
/// A state of more bytes than this is deflated. A transfer is seldom that long, and so stays quick.
const LONGEST_PLAIN: usize = 4096;
/// Comes before a deflated state, which is in base64.
const DEFLATED: &str = "deflate:";

#[derive(Clone, Debug, PartialEq, Serialize)]
pub(super) struct Envelope<Id> {
    /// First, so that a newer save is refused before anything that may have changed shape.
    version: u32,
    ids: Ids<Id>,
    checksum: String,
    state: String,
}

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(untagged)]
enum Ids<Id> {
    /// Only those that there are, as some formats cannot put "nothing" in a list.
    V2(Vec<Placed<Id>>),
    V1(Vec<Option<Id>>),
}

/// An id, and the number by which the state refers to it.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
struct Placed<Id> {
    place: u32,
    id: Id,
}

/// An envelope whose checksum holds.
pub(super) struct Opened<'a> {
    pub is_version_1: bool,
    pub state: Cow<'a, str>,
    /// The id here of the actor at a place in the envelope's list.
    pub id: Box<dyn FnMut(usize) -> Option<AnyId> + 'a>,
}

impl<Id> Envelope<Id> {
    pub fn seal(ids: impl IntoIterator<Item = Option<Id>>, state: String) -> Self {
        let ids = Ids::V2((0..).zip(ids).filter_map(|(place, id)| Some(Placed { place, id: id? })).collect());
        let state = pack(state);
        Envelope { version: VERSION, checksum: checksum(&ids, &state), ids, state }
    }

    pub fn open<'a, Here: ActorId>(
        &'a self,
        mut remap: impl FnMut(Id) -> Option<Here> + 'a,
    ) -> Result<Opened<'a>, Error>
    where
        Id: Clone,
    {
        if checksum(&self.ids, &self.state) != self.checksum {
            return Err(corrupt("its checksum does not match"));
        }
        let ids: Vec<(u32, &Id)> = match &self.ids {
            Ids::V2(ids) => ids.iter().map(|each| (each.place, &each.id)).collect(),
            Ids::V1(ids) => (0..).zip(ids).filter_map(|(place, id)| Some((place, id.as_ref()?))).collect(),
        };
        let id = Box::new(move |place: usize| {
            let index = ids.binary_search_by_key(&place, |&(each, _)| each as usize).ok()?;
            Some(std::sync::Arc::new(remap(ids[index].1.clone())?) as AnyId)
        });
        Ok(Opened { is_version_1: self.version == 1, state: unpack(&self.state)?, id })
    }
}

fn pack(state: String) -> String {
    const LEVEL: u8 = 3;
    if state.len() <= LONGEST_PLAIN {
        return state;
    }
    let deflated = miniz_oxide::deflate::compress_to_vec(state.as_bytes(), LEVEL);
    format!("{DEFLATED}{}", BASE64_STANDARD.encode(deflated))
}

fn unpack(state: &str) -> Result<Cow<'_, str>, Error> {
    let Some(encoded) = state.strip_prefix(DEFLATED) else { return Ok(state.into()) };
    let deflated = BASE64_STANDARD.decode(encoded).map_err(|error| corrupt(error.to_string()))?;
    let bytes =
        miniz_oxide::inflate::decompress_to_vec(&deflated).map_err(|error| corrupt(error.to_string()))?;
    String::from_utf8(bytes).map(Cow::from).map_err(|error| corrupt(error.to_string()))
}

/// It covers how many ids there are and their order, but not their values, which are the host's to change.
fn checksum<Id>(ids: &Ids<Id>, state: &str) -> String {
    let mut hash = Fingerprint::EMPTY;
    hash.add(state.as_bytes());
    if let Ids::V2(ids) = ids {
        for each in ids {
            hash.add(&each.place.to_le_bytes());
        }
    }
    format!("{:016x}", hash.0)
}

pub(super) fn corrupt(why: impl Into<String>) -> Error {
    Error::CorruptSave(why.into())
}

pub(super) fn write(state: &dyn erased_serde::Serialize) -> Result<String, Error> {
    crate::syntax::to_ron(state)
        .map_err(|error| Error::Invalid(format!("the state cannot be saved: {error}")))
}

/// By hand, because the shape of `ids` depends on the version, and not every format can tell shapes apart.
impl<'de, Id: Deserialize<'de>> Deserialize<'de> for Envelope<Id> {
    fn deserialize<D: Deserializer<'de>>(deserializer: D) -> Result<Self, D::Error> {
        deserializer.deserialize_struct("Envelope", FIELDS, EnvelopeVisitor(PhantomData))
    }
}

#[derive(Deserialize)]
#[serde(field_identifier, rename_all = "lowercase")]
enum Field {
    Version,
    Ids,
    Checksum,
    State,
    #[serde(other)]
    Other,
}

struct EnvelopeVisitor<Id>(PhantomData<Id>);

impl<'de, Id: Deserialize<'de>> Visitor<'de> for EnvelopeVisitor<Id> {
    type Value = Envelope<Id>;

    fn expecting(&self, f: &mut fmt::Formatter) -> fmt::Result {
        f.write_str("an aggro save")
    }

    fn visit_seq<A: SeqAccess<'de>>(self, mut seq: A) -> Result<Envelope<Id>, A::Error> {
        let version = known_version(required(seq.next_element()?, "version")?)?;
        let ids =
            if version == 1 { seq.next_element()?.map(Ids::V1) } else { seq.next_element()?.map(Ids::V2) };
        Ok(Envelope {
            version,
            ids: required(ids, "ids")?,
            checksum: required(seq.next_element()?, "checksum")?,
            state: required(seq.next_element()?, "state")?,
        })
    }

    fn visit_map<A: MapAccess<'de>>(self, mut map: A) -> Result<Envelope<Id>, A::Error> {
        let mut version = None;
        let mut ids = None;
        let mut checksum = None;
        let mut state = None;
        while let Some(field) = map.next_key()? {
            match (field, version) {
                (Field::Version, _) => version = Some(known_version(map.next_value()?)?),
                (Field::Ids, Some(1)) => ids = Some(Ids::V1(map.next_value()?)),
                (Field::Ids, Some(_)) => ids = Some(Ids::V2(map.next_value()?)),
                // Some formats sort their keys.
                (Field::Ids, None) => ids = Some(map.next_value()?),
                (Field::Checksum, _) => checksum = Some(map.next_value()?),
                (Field::State, _) => state = Some(map.next_value()?),
                (Field::Other, _) => drop(map.next_value::<IgnoredAny>()?),
            }
        }
        Ok(Envelope {
            version: required(version, "version")?,
            ids: required(ids, "ids")?,
            checksum: required(checksum, "checksum")?,
            state: required(state, "state")?,
        })
    }
}

fn required<T, E: de::Error>(value: Option<T>, field: &'static str) -> Result<T, E> {
    value.ok_or_else(|| E::missing_field(field))
}

fn known_version<E: de::Error>(version: u32) -> Result<u32, E> {
    Error::check_version(version, VERSION).map_err(E::custom)
}
