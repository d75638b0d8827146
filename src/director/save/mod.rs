//! Saves of a whole director, and transfers of one NPC.
//!
//! `format` is what is written, `v1` converts what the first release wrote, and the other files go between
//! those and the live types.

mod envelope;
mod format;
mod npc;
mod parts;
mod spawners;
mod table;
mod transfer;
mod v1;
mod whole;

use envelope::Envelope;
use serde::{Deserialize, Serialize};

/// A whole director at one moment, from [`Director::save`](crate::Director::save).
///
/// Store it with any serde format. It carries a format version and a checksum, and refers to content
/// by name. Reading one that a later release made fails with a message that says so.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Save<Id>(Envelope<Id>);

/// One NPC on its way to another director, from [`Director::hand_over`](crate::Director::hand_over).
/// It is stored and versioned as a [`Save`] is.
#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
#[serde(transparent)]
pub struct Transfer<Id>(Envelope<Id>);
